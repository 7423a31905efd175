/** Finds out where the ranks are, and opens the transports between them. */
@NullMarked
package jmpi.internal.startup.setup;

import org.jspecify.annotations.NullMarked;
