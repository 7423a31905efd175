/**
 * MPI for the JVM. Start at {@link jmpi.Mpi}. Each method names the MPI function that it stands for.
 *
 * <p>These types are facades over the internal packages, which use none of them but {@link jmpi.MpiException} and
 * {@link jmpi.Counter}.
 */
@NullMarked
package jmpi;

import org.jspecify.annotations.NullMarked;
