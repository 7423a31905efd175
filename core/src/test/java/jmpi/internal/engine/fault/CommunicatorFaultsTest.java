package jmpi.internal.engine.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import jmpi.internal.base.process.ProcessId;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.engine.context.ContextIds;
import jmpi.internal.engine.operation.PendingOperation;
import org.junit.jupiter.api.Test;

class CommunicatorFaultsTest {
    private static final int RANKS = 3000;
    private static final long COMMUNICATOR = 32;

    @Test
    void aRevocationReachesTheRanksBeyondAnyThatHaveFreedTheCommunicator() {
        int[] members = IntStream.range(0, RANKS).toArray();
        int[] hosts = new int[RANKS];
        CommunicatorFaults[] ranks = new CommunicatorFaults[RANKS];
        ArrayDeque<Runnable> inFlight = new ArrayDeque<>();
        for (int rank : members) {
            ranks[rank] = new CommunicatorFaults(
                    new ProcessTable(rank, hosts, new String[0], 1, true, 0),
                    new ContextIds(rank, RANKS),
                    new Revocations((peer, id) -> inFlight.addLast(() -> ranks[peer].revoke(id, rank))));
            ranks[rank].onCreated(COMMUNICATOR, members);
        }
        IntStream.range(1, RANKS - 100).forEach(rank -> ranks[rank].onFreed(COMMUNICATOR));
        ranks[0].revoke(COMMUNICATOR, 0);
        while (!inFlight.isEmpty()) {
            inFlight.removeFirst().run();
        }
        assertThat(IntStream.range(RANKS - 100, RANKS)).allMatch(rank -> ranks[rank].isRevoked(COMMUNICATOR));
    }

    private record Revocations(BiConsumer<Integer, Long> send) implements FaultPackets {
        @Override
        public void sendRevoke(int peer, long communicator) {
            send.accept(peer, communicator);
        }

        @Override
        public void sendDeath(int peer, ProcessId dead) {
            throw new AssertionError();
        }

        @Override
        public PendingOperation sendAgreement(int peer, long communicator, byte[] message) {
            throw new AssertionError();
        }

        @Override
        public boolean trySendAbort(int peer, byte[] message) {
            throw new AssertionError();
        }
    }
}
