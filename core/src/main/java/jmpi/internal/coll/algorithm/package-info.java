/**
 * The algorithms that work by messages, one to a file.
 *
 * <p>May use: {@code coll}, {@code coll.schedule}, {@code memory}.
 */
@NullMarked
package jmpi.internal.coll.algorithm;

import org.jspecify.annotations.NullMarked;
