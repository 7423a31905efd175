/** A rank's transports, and the choice among them for each peer. */
@NullMarked
package jmpi.internal.links;

import org.jspecify.annotations.NullMarked;
