/** Where the cells of a grid lie, among the ranks and in one rank's array, and how boxes of them are copied. */
@NullMarked
package jmpi.grid.layout;

import org.jspecify.annotations.NullMarked;
