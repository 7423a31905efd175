/**
 * Arrays that are split among ranks, with ghost cells, transposes, and files that numpy opens. Start at
 * {@link jmpi.grid.Grid}.
 */
@NullMarked
package jmpi.grid;

import org.jspecify.annotations.NullMarked;
