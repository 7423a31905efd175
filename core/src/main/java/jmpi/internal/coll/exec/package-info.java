/** Runs blocking and nonblocking collective calls by the chosen algorithm, and cleans up after those that fail. */
@NullMarked
package jmpi.internal.coll.exec;

import org.jspecify.annotations.NullMarked;
