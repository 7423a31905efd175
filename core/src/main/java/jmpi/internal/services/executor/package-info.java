/** The task farm behind {@code MpiExecutor}. */
@NullMarked
package jmpi.internal.services.executor;

import org.jspecify.annotations.NullMarked;
