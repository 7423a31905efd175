/**
 * The counters that the parts of a runtime share.
 *
 * <p>May use: no other internal package.
 */
@NullMarked
package jmpi.internal.stats;

import org.jspecify.annotations.NullMarked;
