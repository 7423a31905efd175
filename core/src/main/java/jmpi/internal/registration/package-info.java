/**
 * The registration cache: it decides what is registered with the network device, within a budget.
 *
 * <p>May use: {@code memory}, {@code spi}, {@code stats}.
 */
@NullMarked
package jmpi.internal.registration;

import org.jspecify.annotations.NullMarked;
