/**
 * What the parts of {@code jmpi-bench} share.
 *
 * <p>As part of a tool that times the runtime, it may use internal packages. No other module uses it.
 */
@NullMarked
package jmpi.perf.util;

import org.jspecify.annotations.NullMarked;
