/**
 * The shared-memory collective segments, and the direct algorithms that read them.
 *
 * <p>May use: {@code coll}, {@code context}, {@code fault}, {@code memory}, {@code p2p}, {@code process},
 * {@code progress}, {@code spi}.
 */
@NullMarked
package jmpi.internal.coll.shm;

import org.jspecify.annotations.NullMarked;
