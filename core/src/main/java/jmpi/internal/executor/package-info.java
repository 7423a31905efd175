/**
 * The task farm behind {@code MpiExecutor}.
 *
 * <p>May use: {@code comm}, {@code context}, {@code datatype}, {@code fault}, {@code objects}, {@code operation},
 * {@code p2p}, {@code process}, {@code progress}, {@code runtime}, {@code transport}.
 */
@NullMarked
package jmpi.internal.executor;

import org.jspecify.annotations.NullMarked;
