/**
 * The kinds of memory that a message can live in, and the shared heap's allocator.
 *
 * <p>May use: no other internal package.
 */
@NullMarked
package jmpi.internal.memory;

import org.jspecify.annotations.NullMarked;
