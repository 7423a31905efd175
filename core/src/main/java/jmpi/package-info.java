/** MPI for the JVM. A program starts at {@link jmpi.Mpi#init()} and communicates through {@link jmpi.Comm}. */
@NullMarked
package jmpi;

import org.jspecify.annotations.NullMarked;
