/**
 * {@code jmpi-imb}: the 19 benchmarks of IMB-MPI1, written on jmpi's public API alone.
 *
 * <p>It uses only jmpi's public API.
 */
@NullMarked
package jmpi.bench;

import org.jspecify.annotations.NullMarked;
