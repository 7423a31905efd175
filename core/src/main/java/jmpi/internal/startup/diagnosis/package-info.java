/** Tells users what a rank is doing: for stall reports, and for the flight recorder. */
@NullMarked
package jmpi.internal.startup.diagnosis;

import org.jspecify.annotations.NullMarked;
