/**
 * The launcher's access to Linux: processes, signals, the standard streams, the CPU topology and the clean-up after a
 * job.
 *
 * <p>Of the launcher's packages it may use {@code util}.
 */
@NullMarked
package jmpi.launcher.os;

import org.jspecify.annotations.NullMarked;
