/**
 * What a transport implements, and what it may ask of the job. Transports only carry bytes; matching is done above
 * them.
 */
@NullMarked
package jmpi.internal.transport.spi;

import org.jspecify.annotations.NullMarked;
