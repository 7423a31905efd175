/** Tells users what a rank is doing: for stall reports, and for the flight recorder. */
@NullMarked
package jmpi.internal.diagnosis;

import org.jspecify.annotations.NullMarked;
