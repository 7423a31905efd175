/**
 * Unchecked memory access and the few Linux calls that the JDK does not offer.
 *
 * <p>It uses nothing of jmpi outside this module.
 */
@NullMarked
package jmpi.ffi;

import org.jspecify.annotations.NullMarked;
