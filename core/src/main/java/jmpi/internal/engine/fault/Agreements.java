package jmpi.internal.engine.fault;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jmpi.MpiException;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.engine.fault.AgreementMessage.Kind;
import jmpi.internal.engine.operation.CompletionQueue;
import org.jspecify.annotations.Nullable;

/** Runs each communicator's {@link Agreement}s in turn, and repeats the last decision to ranks that missed it. */
public final class Agreements {
    /** A decision has two bit sets of ranks. With this many ranks they still fit a packet on every transport. */
    private static final int MAX_RANKS = 16_384;

    /** How many freed communicators keep their last decision. A rank asks for it only just after a coordinator dies. */
    private static final int REMEMBERED = 4096;

    private record Arrival(int peer, AgreementMessage message) {}

    private static final class Series {
        final ArrayDeque<Agreement> running = new ArrayDeque<>(1);

        /** Messages for agreements that have not begun here. */
        final List<Arrival> early = new ArrayList<>();

        int started;

        /** The COMMIT of the last finished agreement. All survivors joined it, so none needs an earlier COMMIT. */
        @Nullable
        AgreementMessage last;
    }

    final ProcessTable processes;
    final FaultPackets packets;
    final FailureNotices notices;
    private final CompletionQueue completions;
    private final Map<Long, Series> byCommunicator = new HashMap<>();
    private final ArrayDeque<Long> freed = new ArrayDeque<>();

    public Agreements(
            ProcessTable processes, FaultPackets packets, FailureNotices notices, CompletionQueue completions) {
        this.processes = processes;
        this.packets = packets;
        this.notices = notices;
        this.completions = completions;
    }

    /** Starts one. The contribution's id becomes the decision's if this rank is the one to decide. */
    public Agreement start(long communicator, int[] members, Decision contribution) {
        if (members.length > MAX_RANKS) {
            throw new MpiException(
                    MpiException.Reason.RANK,
                    "at most " + MAX_RANKS + " ranks can agree, and this communicator has " + members.length);
        }
        Series series = byCommunicator.computeIfAbsent(communicator, _ -> new Series());
        Agreement agreement = new Agreement(this, communicator, series.started++, members, contribution);
        series.running.addLast(agreement);
        advance(communicator, series);
        return agreement;
    }

    public void onPacket(int peer, long communicator, byte[] bytes) {
        Series series = byCommunicator.computeIfAbsent(communicator, _ -> new Series());
        series.early.add(new Arrival(peer, AgreementMessage.decode(bytes)));
        advance(communicator, series);
    }

    public void onPeerFailed() {
        byCommunicator.forEach(this::advance);
    }

    public void onFreed(long communicator) {
        if (!byCommunicator.isEmpty() && byCommunicator.containsKey(communicator)) {
            freed.addLast(communicator);
            if (freed.size() > REMEMBERED) {
                byCommunicator.computeIfPresent(
                        freed.removeFirst(), (_, series) -> series.running.isEmpty() ? null : series);
            }
        }
    }

    private void advance(long communicator, Series series) {
        while (true) {
            Agreement first = series.running.peekFirst();
            if (first != null || series.last != null) {
                series.early.removeIf(arrival -> deliver(communicator, series, first, arrival));
            }
            if (first != null && !first.isDecided()) {
                first.advance();
            }
            if (first == null || !first.isDecided()) {
                return;
            }
            series.last = new AgreementMessage(Kind.COMMIT, first.sequence, first.rank, first.decision());
            series.running.removeFirst().completeOnceSent(completions);
        }
    }

    /** Returns false to keep a message for later. */
    private boolean deliver(long communicator, Series series, @Nullable Agreement first, Arrival arrival) {
        AgreementMessage message = arrival.message;
        if (series.last instanceof AgreementMessage commit && message.sequence() - commit.sequence() <= 0) {
            if (message.sequence() == commit.sequence() && message.kind() != Kind.COMMIT) {
                packets.sendAgreement(arrival.peer, communicator, commit.encode());
            }
            return true;
        }
        if (first == null || first.isDecided() || first.sequence != message.sequence()) {
            return false;
        }
        first.onMessage(message);
        return true;
    }
}
