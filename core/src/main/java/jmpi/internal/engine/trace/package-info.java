/** Events for the JDK's flight recorder. */
@NullMarked
package jmpi.internal.engine.trace;

import org.jspecify.annotations.NullMarked;
