/**
 * Small helpers that the whole launcher shares: deadlines, the text of times, the installation's paths, and the
 * exception for a user's mistake.
 *
 * <p>It may use no other package of the launcher.
 */
@NullMarked
package jmpi.launcher.util;

import org.jspecify.annotations.NullMarked;
