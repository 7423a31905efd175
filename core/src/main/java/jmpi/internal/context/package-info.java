/**
 * Context ids, which keep the messages of different communicators and collectives apart.
 *
 * <p>May use: {@code operation}, {@code process}.
 */
@NullMarked
package jmpi.internal.context;

import org.jspecify.annotations.NullMarked;
