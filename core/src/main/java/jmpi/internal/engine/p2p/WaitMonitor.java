package jmpi.internal.engine.p2p;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import jmpi.MpiException;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.engine.context.CallSignature;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.engine.operation.WaitTarget;
import org.jspecify.annotations.Nullable;

/**
 * Ends waits that a living peer will never complete. A rank that has long waited tells its peer, in a collective once
 * for each call. The peer can then report that it has closed or that the communicator has failed, and can detect
 * mismatched collectives. Calls that complete in time send nothing for this.
 */
public final class WaitMonitor {
    /** What is known about one communicator. Each call is packed into a long: its sequence number and signature. */
    private static final class State {
        final Map<Integer, Long> callsTold = new HashMap<>();
        final Map<Integer, Long> callsOfWaiters = new HashMap<>();
        final Set<Integer> failedPeers = new HashSet<>();
        boolean hasFailed;
    }

    private final PacketSender sender;
    private final ProcessTable processes;
    private final Map<Long, State> byCommunicator = new HashMap<>();
    private final BitSet asked = new BitSet();
    private final BitSet waiters = new BitSet();
    private final BitSet closedPeers = new BitSet();
    private boolean isClosed;

    WaitMonitor(PacketSender sender, ProcessTable processes) {
        this.processes = processes;
        this.sender = sender;
    }

    /** Tells whether a wait needs the peer to make a new call. A closed rank still finishes transfers under way. */
    public static boolean needsPeersProgram(WaitTarget awaited) {
        return !awaited.isSend()
                && (awaited instanceof Transfer transfer ? transfer.posted : !(awaited instanceof PendingOperation));
    }

    /** Tells whether a peer has reported that it has closed. The first call asks the peer for that report. */
    public boolean hasClosed(int peer) {
        if (!asked.get(peer)) {
            asked.set(peer);
            sender.sendControl(peer, Packets.WAITING, 0, 0);
        }
        return closedPeers.get(peer);
    }

    /** Tells waiting peers that this rank has closed. A rank needs this only if it stays to finish its work. */
    void close() {
        isClosed = true;
        waiters.stream().forEach(this::onWaiting);
    }

    void onWaiting(int peer) {
        waiters.set(peer);
        if (isClosed) {
            sender.sendControl(peer, Packets.CLOSED, 0, 0);
        }
    }

    void onClosed(int peer) {
        closedPeers.set(peer);
    }

    /** Returns null while a wait in a collective can still end. */
    public @Nullable MpiException whyUnreachable(int peer, WaitTarget awaited) {
        long communicator = Context.communicatorOf(awaited.context());
        State state = stateOf(communicator);
        // Collectives on the internal ids, as for an inter-communicator, have their own sequence of tags.
        long sequence = awaited.context() - communicator >= Context.INTERNAL ? 1 : 0;
        long place = (long) awaited.tag() << 1 | sequence;
        long call = place << Character.SIZE | awaited.signature();
        if (!Objects.equals(state.callsTold.put(peer, call), call)) {
            sender.sendControl(peer, Packets.COLLECTIVE_WAITING, communicator, call);
        }
        for (Map.Entry<Integer, Long> waiter : state.callsOfWaiters.entrySet()) {
            int theirs = (char) waiter.getValue().longValue();
            boolean isChecking = theirs == CallSignature.CHECK || awaited.signature() == CallSignature.CHECK;
            if (waiter.getValue() >> Character.SIZE == place && theirs != awaited.signature() && !isChecking) {
                return CallSignature.mismatch(awaited.signature(), theirs, processes.nameOf(waiter.getKey()));
            }
        }
        return state.failedPeers.contains(peer)
                ? processes.unreachable(peer, "left this communicator's collectives after a failure")
                : null;
    }

    /** Says that this rank takes no further part in a communicator's collectives. */
    void fail(long context) {
        long communicator = Context.communicatorOf(context);
        State state = stateOf(communicator);
        if (!state.hasFailed) {
            state.hasFailed = true;
            state.callsOfWaiters
                    .keySet()
                    .forEach(peer -> sender.sendControl(peer, Packets.COLLECTIVE_FAILED, communicator, 0));
        }
    }

    /** Forgets a freed communicator, unless it has failed: peers that begin to wait later must still be told. */
    void onFreed(long communicator) {
        if (!byCommunicator.isEmpty() && byCommunicator.get(communicator) instanceof State state && !state.hasFailed) {
            byCommunicator.remove(communicator);
        }
    }

    void onWaiting(int peer, long communicator, long call) {
        State state = stateOf(communicator);
        if (state.callsOfWaiters.put(peer, call) == null && state.hasFailed) {
            sender.sendControl(peer, Packets.COLLECTIVE_FAILED, communicator, 0);
        }
    }

    void onFailed(int peer, long communicator) {
        stateOf(communicator).failedPeers.add(peer);
    }

    private State stateOf(long communicator) {
        return byCommunicator.computeIfAbsent(communicator, _ -> new State());
    }
}
