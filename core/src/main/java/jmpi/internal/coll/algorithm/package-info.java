/** The algorithms that work by messages, one to a file. */
@NullMarked
package jmpi.internal.coll.algorithm;

import org.jspecify.annotations.NullMarked;
