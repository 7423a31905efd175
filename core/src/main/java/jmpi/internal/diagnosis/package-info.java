/**
 * Tells users what a rank is doing: for stall reports, and for the flight recorder.
 *
 * <p>May use: {@code context}, {@code pmi}, {@code process}, {@code progress}.
 */
@NullMarked
package jmpi.internal.diagnosis;

import org.jspecify.annotations.NullMarked;
