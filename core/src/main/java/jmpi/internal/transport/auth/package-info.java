/**
 * Where jmpi's sockets listen, and how a connection shows that it belongs. Start at
 * {@link jmpi.internal.transport.auth.Handshake}.
 */
@NullMarked
package jmpi.internal.transport.auth;

import org.jspecify.annotations.NullMarked;
