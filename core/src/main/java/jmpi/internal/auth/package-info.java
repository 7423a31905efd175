/**
 * Where jmpi's sockets listen, and how a connection shows that it belongs. Start at
 * {@link jmpi.internal.auth.Handshake}.
 */
@NullMarked
package jmpi.internal.auth;

import org.jspecify.annotations.NullMarked;
