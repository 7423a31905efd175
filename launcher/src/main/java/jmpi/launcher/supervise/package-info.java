/**
 * What runs only in the {@code jmpirun} that the user started: it completes PMI barriers, prints the output, reports
 * stalls, and decides whether and why the job failed.
 *
 * <p>Of the launcher's packages it may use {@code node}, {@code wire}, {@code job}, {@code placement}, {@code os} and
 * {@code util}.
 */
@NullMarked
package jmpi.launcher.supervise;

import org.jspecify.annotations.NullMarked;
