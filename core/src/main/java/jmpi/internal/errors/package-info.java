/**
 * The checks of single arguments, the rule for which errors end a job, and the way to end it.
 *
 * <p>May use: no other internal package.
 */
@NullMarked
package jmpi.internal.errors;

import org.jspecify.annotations.NullMarked;
