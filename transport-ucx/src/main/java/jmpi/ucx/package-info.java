/** Packets as UCX active messages, and large transfers as RDMA writes. */
@NullMarked
package jmpi.ucx;

import org.jspecify.annotations.NullMarked;
