/**
 * The shared-memory collective segments, and the direct algorithms that read them.
 *
 * <p>May use: {@code coll}, {@code context}, {@code datatype}, {@code fault}, {@code memory}, {@code operation},
 * {@code p2p}, {@code process}, {@code progress}, {@code reduce}, {@code spi}, {@code stats}.
 */
@NullMarked
package jmpi.internal.coll.shm;

import org.jspecify.annotations.NullMarked;
