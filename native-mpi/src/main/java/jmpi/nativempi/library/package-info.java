/** Finds, loads, initialises and finalises the process's one C MPI, in any of its three binary interfaces. */
@NullMarked
package jmpi.nativempi.library;

import org.jspecify.annotations.NullMarked;
