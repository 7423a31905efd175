/**
 * The commands' main classes, which the scripts in {@code bin} and {@code libexec} name. They may use every package
 * below, and none of those may use them.
 *
 * <p>A job passes through the packages in this order: {@code cli} parses the command line into a plan ({@code job},
 * {@code placement}); {@code supervise} starts a tree of hosts ({@code node}), which exchange the messages of
 * {@code wire}; each host resolves the {@code program} and starts its ranks.
 */
@NullMarked
package jmpi.launcher;

import org.jspecify.annotations.NullMarked;
