/** Lets a C MPI start a jmpi job, and carry its packets and long messages. */
@NullMarked
package jmpi.nativempi.job;

import org.jspecify.annotations.NullMarked;
