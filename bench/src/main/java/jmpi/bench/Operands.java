package jmpi.bench;

import jmpi.Blocks;
import jmpi.Buf;

/**
 * The buffers of one call.
 *
 * @param blocks an equal block for each rank, for the calls that take varying ones
 * @param otherSend the second of {@link Benchmark#EXCHANGE}'s two messages; likewise {@code otherRecv}
 */
record Operands(Buf send, Buf recv, Blocks blocks, Buf otherSend, Buf otherRecv) {}
