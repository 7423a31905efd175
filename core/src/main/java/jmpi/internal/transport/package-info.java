/**
 * A rank's transports, and the choice among them for each peer.
 *
 * <p>May use: {@code memory}, {@code process}, {@code registration}, {@code spi}, {@code stats}.
 */
@NullMarked
package jmpi.internal.transport;

import org.jspecify.annotations.NullMarked;
