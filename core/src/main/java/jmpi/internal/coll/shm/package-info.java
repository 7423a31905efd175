/** The shared-memory collective segments, and the direct algorithms that read them. */
@NullMarked
package jmpi.internal.coll.shm;

import org.jspecify.annotations.NullMarked;
