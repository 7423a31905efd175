/**
 * Teams, and the algorithms that run a collective in stages: within and between hosts, or between two groups.
 *
 * <p>May use: {@code coll}, {@code coll.schedule}, {@code coll.shm}, {@code context}, {@code memory}, {@code process},
 * {@code reduce}.
 */
@NullMarked
package jmpi.internal.coll.hierarchy;

import org.jspecify.annotations.NullMarked;
