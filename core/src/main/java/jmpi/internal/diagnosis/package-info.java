/**
 * Tells users what a rank is doing: for stall reports, and for the flight recorder.
 *
 * <p>May use: {@code context}, {@code operation}, {@code p2p}, {@code pmi}, {@code process}, {@code profile},
 * {@code progress}.
 */
@NullMarked
package jmpi.internal.diagnosis;

import org.jspecify.annotations.NullMarked;
