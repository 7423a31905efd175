/** Finds out where the ranks are, and opens the transports between them. */
@NullMarked
package jmpi.internal.startup;

import org.jspecify.annotations.NullMarked;
