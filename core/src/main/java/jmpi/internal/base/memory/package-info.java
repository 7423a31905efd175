/** The kinds of memory that a message can live in, and the shared heap's allocator. */
@NullMarked
package jmpi.internal.base.memory;

import org.jspecify.annotations.NullMarked;
