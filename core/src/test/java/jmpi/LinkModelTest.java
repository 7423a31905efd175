package jmpi;

import static jmpi.Simulations.bufOf;
import static jmpi.Simulations.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import jmpi.internal.base.memory.TimedMemory;
import jmpi.internal.transport.spi.DeviceQueues;
import jmpi.simulation.Cluster;
import jmpi.simulation.Costs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each protocol's share of a link, on the virtual clock. It prints the figures that the docs give. */
@Timeout(100)
class LinkModelTest {
    private static final int KIB = 1 << 10;
    private static final int MIB = 1 << 20;
    private static final long AMPLE = 512 * MIB;
    private static final long SMALL = 8 * MIB;
    private static final long QUIET_NS = 1_000_000_000;

    private enum Protocol {
        READS(4096, true),
        WRITES(4096, false),
        PACKETS(0, true);

        final int maxEntries;
        final boolean reads;

        Protocol(int maxEntries, boolean reads) {
            this.maxEntries = maxEntries;
            this.reads = reads;
        }
    }

    private enum Pattern {
        ONE_WAY,
        RING,
        ALLTOALL
    }

    private enum Source {
        REGISTRABLE,
        ARRAY,
        /** As an array under a collector that cannot pin. */
        COPIED
    }

    private record Trial(Costs costs, Protocol protocol, Pattern pattern, Source source, int bytes, long budget) {
        /** Times the last of three messages, from a common start until the last receiver has all its data. */
        long elapsedNs() {
            int ranks = pattern == Pattern.ONE_WAY ? 2 : 5;
            Cluster cluster = new Cluster(ranks, rank -> rank, costs, 1);
            cluster.offloadsReads = protocol.reads;
            cluster.pinsArrays = true;
            long[] longest = {0};
            try (Arena arena = Arena.ofShared()) {
                run(cluster, budget, protocol.maxEntries, mpi -> {
                    TimedMemory out = allocate(cluster, arena, ranks);
                    TimedMemory in = allocate(cluster, arena, ranks);
                    for (int round = 1; round <= 3; round++) {
                        out.segment.fill((byte) round);
                        cluster.compute(round * QUIET_NS - cluster.nowNs());
                        if (exchange(mpi.world(), bufOf(out), bufOf(in)) && round == 3) {
                            longest[0] = Math.max(longest[0], cluster.nowNs() - round * QUIET_NS);
                            assertThat(in.segment.mismatch(out.segment)).isEqualTo(-1);
                        }
                    }
                });
            }
            return longest[0];
        }

        double share() {
            double share = (pattern == Pattern.ALLTOALL ? 4.0 : 1.0) * bytes / costs.linkBytesPerNs() / elapsedNs();
            System.out.printf("%3.0f%% %s%n", 100 * share, this);
            return share;
        }

        private TimedMemory allocate(Cluster cluster, Arena arena, int ranks) {
            int length = bytes * (pattern == Pattern.ALLTOALL ? ranks : 1);
            return new TimedMemory(
                    source == Source.ARRAY ? MemorySegment.ofArray(new byte[length]) : arena.allocate(length, 4096),
                    source == Source.REGISTRABLE,
                    copied -> cluster.compute((long) (copied / Costs.COPY_BYTES_PER_NS)));
        }

        /** Tells whether this rank received. */
        private boolean exchange(Comm world, Buf out, Buf in) {
            int rank = world.rank();
            int size = world.size();
            if (pattern == Pattern.ALLTOALL) {
                world.allToAll(out, in);
            } else if (pattern == Pattern.RING) {
                world.sendRecv(out, (rank + 1) % size, 0, in, (rank + size - 1) % size, 0);
            } else if (rank == 0) {
                world.send(out, 1, 0);
                return false;
            } else {
                world.recv(in, 0, 0);
            }
            return true;
        }
    }

    @Test
    void aRegisteredMessageTakesThreeTrips() {
        assertThat(trips(Protocol.READS)).isEqualTo(3);
        assertThat(trips(Protocol.WRITES)).isEqualTo(5);
    }

    @Test
    void aLongRegisteredMessageFillsOneRailOrTwo() {
        assertThat(oneWay(Costs.MODEL, Protocol.READS, 16 * MIB, AMPLE).share()).isGreaterThan(0.9);
        assertThat(oneWay(new Costs(2, 0, 100, 0), Protocol.READS, 16 * MIB, AMPLE)
                        .share())
                .isGreaterThan(0.9);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 8})
    void aBufferEightTimesTheBudgetStreams(int budgetMib) {
        int bytes = 8 * budgetMib * MIB;
        assertThat(oneWay(Costs.MODEL, Protocol.READS, bytes, budgetMib * MIB).share())
                .isGreaterThan(0.7);
        // UCX's own estimate of what registering costs, at which a page takes longer to register than to move.
        Costs slow = new Costs(1, 16_000, 246, 0);
        for (Costs costs : List.of(Costs.MODEL, slow)) {
            assertThat(oneWay(costs, Protocol.READS, bytes, budgetMib * MIB).share())
                    .isGreaterThan(2
                            * oneWay(costs, Protocol.WRITES, bytes, budgetMib * MIB)
                                    .share());
        }
    }

    @ParameterizedTest
    @CsvSource({"ONE_WAY,0.9", "RING,0.85", "ALLTOALL,0.85"})
    void anArrayFillsTheLink(Pattern pattern, double least) {
        assertThat(new Trial(Costs.MODEL, Protocol.READS, pattern, Source.ARRAY, 4 * MIB, AMPLE).share())
                .isGreaterThan(least);
        // Past the budget it is registered anew each time, which still beats two copies.
        if (pattern != Pattern.ONE_WAY) {
            new Trial(Costs.MODEL, Protocol.READS, pattern, Source.ARRAY, 4 * MIB, SMALL).share();
        }
    }

    /** A rank that both sends and receives copies twice, and in an Alltoall it copies its own block too. */
    @ParameterizedTest
    @CsvSource({"ONE_WAY,1", "RING,2", "ALLTOALL,2.5"})
    void whatCannotBePinnedCostsOneCopyOnEachSide(Pattern pattern, double copies) {
        double copyBound = Costs.COPY_BYTES_PER_NS / Costs.RAIL_BYTES_PER_NS / copies;
        double bounced = new Trial(Costs.MODEL, Protocol.READS, pattern, Source.COPIED, 4 * MIB, SMALL).share();
        assertThat(bounced).isGreaterThan(0.85 * copyBound);
        assertThat(new Trial(Costs.MODEL, Protocol.PACKETS, pattern, Source.COPIED, 4 * MIB, SMALL).share())
                .isLessThan(0.8 * bounced);
    }

    /**
     * The two buffers lie differently in their chunks, so the receive alone could hold more than half of the budget.
     */
    @Test
    void aSendAndAReceiveShareASmallBudgetWithoutCopying() {
        int bytes = 10 * MIB;
        for (int seed = 0; seed < 20; seed++) {
            Cluster cluster = new Cluster(2, rank -> rank, Costs.SHUFFLING, seed);
            int shift = seed * 12 * KIB;
            try (Arena arena = Arena.ofShared()) {
                // Eight chunks fit, and what is left would hold a bounce buffer.
                run(cluster, 2 * MIB + 128 * KIB, 4096, mpi -> {
                    int peer = 1 - mpi.world().rank();
                    long[] copied = {0};
                    Buf out = bufOf(new TimedMemory(arena.allocate(bytes, MIB), true, more -> copied[0] += more));
                    Buf in = bufOf(new TimedMemory(
                            arena.allocate(bytes + shift, MIB).asSlice(shift), true, more -> copied[0] += more));
                    mpi.world().sendRecv(out, peer, 0, in, peer, 0);
                    assertThat(copied[0]).isZero();
                });
            }
        }
    }

    @Test
    void aMessageArrivesWhileItsSenderComputes() {
        Cluster cluster = new Cluster(2, rank -> rank, Costs.MODEL, 1);
        run(cluster, SMALL, 4096, mpi -> {
            SharedBuf buffer = mpi.allocate(Type.BYTE, 2 * MIB);
            if (mpi.world().rank() == 0) {
                Request send = mpi.world().isend(buffer, 1, 0);
                cluster.compute(QUIET_NS);
                send.waitFor();
            } else {
                mpi.world().recv(buffer, 0, 0);
                assertThat(cluster.nowNs()).isLessThan(QUIET_NS);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {6, 300})
    void shortSendsFanOutThroughTheShortestQueues(int peers) {
        assertThat(fanOut(peers, DeviceQueues.SHORTEST)).isEqualTo(150 * peers);
    }

    /** With UCX's own interval between completions, and a bounded pool. */
    @Test
    void unsignaledSendsDeadlockTheFanOut() {
        assertThatThrownBy(() -> fanOut(6, new DeviceQueues(64, 128, 64, 64)))
                .hasMessageContaining("nothing will ever wake");
    }

    private static int fanOut(int peers, DeviceQueues queues) {
        Cluster cluster = new Cluster(1 + peers, rank -> rank, Costs.MODEL, 1);
        cluster.queues = queues;
        int[] received = {0};
        run(cluster, SMALL, 4096, mpi -> {
            int[] data = new int[1024];
            for (int round = 0; round < 150; round++) {
                data[0] = mpi.world().rank() == 0 ? round : -1;
                for (int peer = 1; mpi.world().rank() == 0 && peer <= peers; peer++) {
                    mpi.world().send(Buf.of(data), peer, 0);
                }
                if (mpi.world().rank() != 0) {
                    mpi.world().recv(Buf.of(data), 0, 0);
                    received[0] += data[0] == round ? 1 : 0;
                }
            }
        });
        return received[0];
    }

    private static long trips(Protocol protocol) {
        Trial trial = oneWay(Costs.MODEL, protocol, 64 * KIB, AMPLE);
        trial.share();
        return (long) (trial.elapsedNs() - trial.bytes / Costs.RAIL_BYTES_PER_NS) / Costs.TRIP_NS;
    }

    private static Trial oneWay(Costs costs, Protocol protocol, int bytes, long budget) {
        return new Trial(costs, protocol, Pattern.ONE_WAY, Source.REGISTRABLE, bytes, budget);
    }
}
