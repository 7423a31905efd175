/** The checks of single arguments, the rule for which errors end a job, and the way to end it. */
@NullMarked
package jmpi.internal.base.errors;

import org.jspecify.annotations.NullMarked;
