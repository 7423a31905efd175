/**
 * The progress engine: polling, waiting, the lock and the progress thread, and noticing that a wait can never end.
 *
 * <p>May use: {@code context}, {@code errors}, {@code fault}, {@code memory}, {@code operation}, {@code p2p},
 * {@code process}, {@code profile}, {@code spi}, {@code transport}.
 */
@NullMarked
package jmpi.internal.progress;

import org.jspecify.annotations.NullMarked;
