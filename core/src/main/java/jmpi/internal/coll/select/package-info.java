/** The table that chooses a call's algorithm. */
@NullMarked
package jmpi.internal.coll.select;

import org.jspecify.annotations.NullMarked;
