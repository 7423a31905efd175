/** What a transport implements, and what it may ask of the job. Transports carry bytes; core does all matching. */
@NullMarked
package jmpi.internal.spi;

import org.jspecify.annotations.NullMarked;
