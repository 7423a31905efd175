/**
 * Datatypes, and the descriptors that give the runtime a buffer, a count and a type.
 *
 * <p>May use: {@code errors}, {@code memory}.
 */
@NullMarked
package jmpi.internal.datatype;

import org.jspecify.annotations.NullMarked;
