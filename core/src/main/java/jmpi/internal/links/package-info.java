/** Finds out where the ranks are, opens the transports that they need, and joins those into one. */
@NullMarked
package jmpi.internal.links;

import org.jspecify.annotations.NullMarked;
