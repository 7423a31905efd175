/**
 * Checks a collective's arguments, and describes them as a call.
 *
 * <p>May use: {@code coll}, {@code coll.algorithm}, {@code coll.exec}, {@code coll.hierarchy}, {@code context},
 * {@code datatype}, {@code errors}, {@code memory}, {@code process}, {@code reduce}.
 */
@NullMarked
package jmpi.internal.coll.args;

import org.jspecify.annotations.NullMarked;
