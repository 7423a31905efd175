/**
 * Where ranks run: the hosts from a hostfile or a scheduler's allocation, the mapping of ranks to hosts, and their
 * binding to CPUs.
 *
 * <p>Of the launcher's packages it may use {@code os} and {@code util}.
 */
@NullMarked
package jmpi.launcher.placement;

import org.jspecify.annotations.NullMarked;
