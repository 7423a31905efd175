/**
 * Carries packets between hosts as UCX active messages, and long messages by RDMA reads and writes.
 *
 * <p>May use: {@code memory}, {@code process}, {@code spi}.
 */
@NullMarked
package jmpi.ucx;

import org.jspecify.annotations.NullMarked;
