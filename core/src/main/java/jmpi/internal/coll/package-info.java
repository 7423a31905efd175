/** The collective algorithms, one to a file, and the table that chooses among them. */
@NullMarked
package jmpi.internal.coll;

import org.jspecify.annotations.NullMarked;
