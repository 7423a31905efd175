/** Forms a job with no launcher: through the program's own exchange of strings, or by a rendezvous at rank 0. */
@NullMarked
package jmpi.internal.startup.join;

import org.jspecify.annotations.NullMarked;
