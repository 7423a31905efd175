/**
 * The description of a job, as data: its application contexts, its rank map and the remote shell that reaches its
 * hosts.
 *
 * <p>Of the launcher's packages it may use {@code placement} and {@code util}.
 */
@NullMarked
package jmpi.launcher.job;

import org.jspecify.annotations.NullMarked;
