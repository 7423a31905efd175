/**
 * Schedules: the sends, receives, copies and reductions that an algorithm plans for one rank.
 *
 * <p>May use: {@code coll}, {@code context}, {@code fault}, {@code memory}, {@code operation}, {@code p2p},
 * {@code progress}.
 */
@NullMarked
package jmpi.internal.coll.schedule;

import org.jspecify.annotations.NullMarked;
