/**
 * Reduction operations, and the loops that apply them.
 *
 * <p>May use: {@code datatype}, {@code errors}, {@code memory}, {@code process}.
 */
@NullMarked
package jmpi.internal.reduce;

import org.jspecify.annotations.NullMarked;
