/**
 * Point-to-point messages: matching, the eager and rendezvous protocols, and flow control. Start at
 * {@link jmpi.internal.engine.p2p.MessageEngine}.
 */
@NullMarked
package jmpi.internal.engine.p2p;

import org.jspecify.annotations.NullMarked;
