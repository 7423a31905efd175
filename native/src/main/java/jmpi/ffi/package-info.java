/** Unchecked memory access and the few Linux calls that the JDK does not offer. */
@NullMarked
package jmpi.ffi;

import org.jspecify.annotations.NullMarked;
