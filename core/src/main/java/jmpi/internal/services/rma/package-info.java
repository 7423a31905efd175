/**
 * One-sided communication: windows, epochs and locks. A window in a shared heap is reached by loads, stores and CPU
 * atomics, and one that stays registered by RDMA. All else goes as requests to the target's
 * {@link jmpi.internal.services.rma.TargetServer}.
 */
@NullMarked
package jmpi.internal.services.rma;

import org.jspecify.annotations.NullMarked;
