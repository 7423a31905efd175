/**
 * MPI-IO: views, two-phase collective access, file pointers, checkpoints and text files. Start at
 * {@link jmpi.internal.services.io.FileImpl}.
 */
@NullMarked
package jmpi.internal.services.io;

import org.jspecify.annotations.NullMarked;
