/**
 * Forms a job with no launcher: through the program's own exchange of strings, or by a rendezvous at rank 0.
 *
 * <p>May use: {@code pmi}, {@code process}.
 */
@NullMarked
package jmpi.internal.join;

import org.jspecify.annotations.NullMarked;
