/**
 * The table that chooses a call's algorithm.
 *
 * <p>May use: {@code coll}, {@code coll.algorithm}, {@code coll.hierarchy}, {@code coll.schedule}, {@code coll.shm},
 * {@code reduce}.
 */
@NullMarked
package jmpi.internal.coll.select;

import org.jspecify.annotations.NullMarked;
