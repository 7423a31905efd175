/**
 * One-sided communication: windows, epochs and locks. A window in a shared heap is reached by loads, stores and CPU
 * atomics, and one that stays registered by RDMA. All else goes as requests to the target's
 * {@link jmpi.internal.rma.TargetServer}.
 *
 * <p>May use: {@code coll.hierarchy}, {@code comm}, {@code context}, {@code datatype}, {@code errors}, {@code fault},
 * {@code memory}, {@code operation}, {@code p2p}, {@code process}, {@code profile}, {@code progress}, {@code reduce},
 * {@code registration}, {@code runtime}, {@code spi}, {@code transport}.
 */
@NullMarked
package jmpi.internal.rma;

import org.jspecify.annotations.NullMarked;
