/**
 * Fault tolerance: the news of deaths, what they and revocations mean for each communicator, and agreement.
 *
 * <p>May use: {@code context}, {@code memory}, {@code operation}, {@code process}, {@code spi}.
 */
@NullMarked
package jmpi.internal.fault;

import org.jspecify.annotations.NullMarked;
