/**
 * {@code jmpi-bench app}.
 *
 * <p>As part of a tool that times the runtime, it may use internal packages. No other module uses it.
 */
@NullMarked
package jmpi.perf.app;

import org.jspecify.annotations.NullMarked;
