/**
 * Runs JMH, with each fork of an IMB benchmark as rank 0 of a job.
 *
 * <p>As part of a tool that times the runtime, it may use internal packages. No other module uses it.
 */
@NullMarked
package jmpi.perf.jmh;

import org.jspecify.annotations.NullMarked;
