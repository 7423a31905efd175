/**
 * Finds out where the ranks are, and opens the transports between them.
 *
 * <p>May use: {@code process}, {@code settings}, {@code spi}, {@code transport}.
 */
@NullMarked
package jmpi.internal.startup;

import org.jspecify.annotations.NullMarked;
