/** The counters that the parts of a runtime share. */
@NullMarked
package jmpi.internal.base.stats;

import org.jspecify.annotations.NullMarked;
