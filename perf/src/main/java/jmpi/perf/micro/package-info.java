/**
 * JMH benchmarks of the runtime's parts, each in one process.
 *
 * <p>As part of a tool that times the runtime, it may use internal packages. No other module uses it.
 */
@NullMarked
package jmpi.perf.micro;

import org.jspecify.annotations.NullMarked;
