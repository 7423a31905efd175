/**
 * Turns an application context into the command that a rank runs, whether it names a source file, a class, a jar or an
 * executable. Every host does this for itself.
 *
 * <p>Of the launcher's packages it may use {@code job} and {@code util}.
 */
@NullMarked
package jmpi.launcher.program;

import org.jspecify.annotations.NullMarked;
