/**
 * Starts and supervises jobs. {@code JmpiRun} turns a command line into {@code RunOptions} and a {@code Program}; a
 * {@code Supervisor} then runs the ranks and acts on the {@code Event}s that their processes and PMI links report.
 */
@NullMarked
package jmpi.launcher;

import org.jspecify.annotations.NullMarked;
