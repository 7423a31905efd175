/**
 * Dynamic processes: spawning, ports and published names.
 *
 * <p>May use: {@code comm}, {@code context}, {@code fault}, {@code join}, {@code names}, {@code operation},
 * {@code p2p}, {@code pmi}, {@code process}, {@code progress}, {@code runtime}, {@code settings}, {@code spi},
 * {@code transport}.
 */
@NullMarked
package jmpi.internal.dynamic;

import org.jspecify.annotations.NullMarked;
