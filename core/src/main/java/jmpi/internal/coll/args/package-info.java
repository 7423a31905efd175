/** Checks a collective's arguments, and describes them as a call. */
@NullMarked
package jmpi.internal.coll.args;

import org.jspecify.annotations.NullMarked;
