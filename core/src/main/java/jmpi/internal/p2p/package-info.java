/**
 * Point-to-point messages over any transport. {@link jmpi.internal.p2p.Engine} is the way in: a message goes from there
 * through {@code Outbox} to the transport, and comes out at the peer's {@code Receiver}.
 */
@NullMarked
package jmpi.internal.p2p;

import org.jspecify.annotations.NullMarked;
