/** Holds Java arrays in place, where the collector allows that and within a share of the heap. */
@NullMarked
package jmpi.internal.base.pin;

import org.jspecify.annotations.NullMarked;
