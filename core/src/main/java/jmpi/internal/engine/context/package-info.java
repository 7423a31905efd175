/** Context ids, which keep the messages of different communicators and collectives apart. */
@NullMarked
package jmpi.internal.engine.context;

import org.jspecify.annotations.NullMarked;
