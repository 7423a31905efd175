/**
 * Works with the site's C MPI: with libraries that take an {@code MPI_Comm}, and with ranks in other languages. Start
 * at {@link jmpi.nativempi.NativeMpi}.
 */
@NullMarked
package jmpi.nativempi;

import org.jspecify.annotations.NullMarked;
