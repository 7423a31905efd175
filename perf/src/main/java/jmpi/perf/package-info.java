/**
 * The {@code jmpi-bench} command.
 *
 * <p>As part of a tool that times the runtime, it may use internal packages. No other module uses it.
 */
@NullMarked
package jmpi.perf;

import org.jspecify.annotations.NullMarked;
