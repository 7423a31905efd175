/**
 * Runs blocking and nonblocking collective calls by the chosen algorithm, and cleans up after those that fail.
 *
 * <p>May use: {@code coll}, {@code coll.algorithm}, {@code coll.hierarchy}, {@code coll.schedule}, {@code coll.select},
 * {@code coll.shm}, {@code context}, {@code diagnosis}, {@code errors}, {@code fault}, {@code memory},
 * {@code operation}, {@code p2p}, {@code process}, {@code profile}, {@code progress}, {@code reduce}, {@code spi},
 * {@code stats}, {@code transport}.
 */
@NullMarked
package jmpi.internal.coll.exec;

import org.jspecify.annotations.NullMarked;
