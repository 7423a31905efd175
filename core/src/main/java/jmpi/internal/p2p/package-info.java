/**
 * Point-to-point messages: matching, the eager and rendezvous protocols, and flow control. Start at
 * {@link jmpi.internal.p2p.MessageEngine}.
 *
 * <p>May use: {@code context}, {@code errors}, {@code fault}, {@code memory}, {@code operation}, {@code process},
 * {@code profile}, {@code registration}, {@code spi}, {@code stats}, {@code transport}.
 */
@NullMarked
package jmpi.internal.p2p;

import org.jspecify.annotations.NullMarked;
