/**
 * Command-line options, and {@link jmpi.launcher.cli.JobPlanner}, which checks them and makes the plan of a job.
 *
 * <p>Of the launcher's packages it may use {@code job}, {@code placement}, {@code os} and {@code util}.
 */
@NullMarked
package jmpi.launcher.cli;

import org.jspecify.annotations.NullMarked;
