/** Reduction operations, and the loops that apply them. */
@NullMarked
package jmpi.internal.base.reduce;

import org.jspecify.annotations.NullMarked;
