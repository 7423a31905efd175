/**
 * Small benchmarks that are programs of their own, each with a twin for another MPI.
 *
 * <p>It uses only jmpi's public API.
 */
@NullMarked
package jmpi.bench.times;

import org.jspecify.annotations.NullMarked;
