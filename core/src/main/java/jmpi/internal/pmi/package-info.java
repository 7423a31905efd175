/**
 * The rank's side of PMI-1.1 and PMIx, by which it finds its job and can end it.
 *
 * <p>May use: {@code errors}, {@code process}, {@code spi}.
 */
@NullMarked
package jmpi.internal.pmi;

import org.jspecify.annotations.NullMarked;
