/**
 * What a transport implements, and what it may ask of the job. Transports only carry bytes; matching is done above
 * them.
 *
 * <p>May use: {@code memory}, {@code process}.
 */
@NullMarked
package jmpi.internal.spi;

import org.jspecify.annotations.NullMarked;
