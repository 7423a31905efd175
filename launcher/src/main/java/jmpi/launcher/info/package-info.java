/**
 * What {@code jmpi-info} finds on a host, and its advice.
 *
 * <p>Of the launcher's packages it may use {@code os} and {@code util}.
 */
@NullMarked
package jmpi.launcher.info;

import org.jspecify.annotations.NullMarked;
