/** Carries packets between hosts as UCX active messages, and long messages by RDMA reads and writes. */
@NullMarked
package jmpi.ucx;

import org.jspecify.annotations.NullMarked;
