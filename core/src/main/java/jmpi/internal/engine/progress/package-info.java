/** The progress engine: polling, waiting, the lock and the progress thread, and noticing that a wait can never end. */
@NullMarked
package jmpi.internal.engine.progress;

import org.jspecify.annotations.NullMarked;
