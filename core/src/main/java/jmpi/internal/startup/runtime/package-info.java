/** One rank's runtime from start to close, and the guard that every call passes. */
@NullMarked
package jmpi.internal.startup.runtime;

import org.jspecify.annotations.NullMarked;
