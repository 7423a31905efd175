/** The bytes of the files that hold fields: NPY, and the ZIP archives of checkpoints. */
@NullMarked
package jmpi.grid.format;

import org.jspecify.annotations.NullMarked;
