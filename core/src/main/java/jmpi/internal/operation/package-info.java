/**
 * What is started and later completes, and the queues of what its completion sets off.
 *
 * <p>May use: {@code process}, {@code spi}.
 */
@NullMarked
package jmpi.internal.operation;

import org.jspecify.annotations.NullMarked;
