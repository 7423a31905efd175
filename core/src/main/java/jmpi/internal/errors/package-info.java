/**
 * The checks of single arguments, and the way to end a job over an error that cannot be thrown.
 *
 * <p>May use: no other internal package.
 */
@NullMarked
package jmpi.internal.errors;

import org.jspecify.annotations.NullMarked;
