/** The counters that the runtime's parts share. */
@NullMarked
package jmpi.internal.stats;

import org.jspecify.annotations.NullMarked;
