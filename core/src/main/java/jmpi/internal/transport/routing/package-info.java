/** A rank's transports, and the choice among them for each peer. */
@NullMarked
package jmpi.internal.transport.routing;

import org.jspecify.annotations.NullMarked;
