package jmpi.internal.comm;

import java.util.List;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.engine.fault.Agreement;
import jmpi.internal.engine.fault.Decision;
import jmpi.internal.engine.fault.FailureNotices;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.engine.p2p.FaultHandler;
import jmpi.internal.engine.p2p.Transfer;

/** The calls of ULFM on a communicator, which work whoever has died. Callers have entered the guard. */
public record Recovery(CommImpl comm) {
    public void revoke() {
        // Poll first: if another rank has already revoked the communicator, this rank need not tell every member.
        comm.runtime.progress.progressOnce();
        comm.runtime.engine.effects++;
        faults().revoke(id());
        comm.runtime.progress.progressOnce();
    }

    public boolean isRevoked() {
        comm.runtime.progress.progressOnce();
        return faults().communicators.isRevoked(id());
    }

    /**
     * Returns the dead ranks, in the order in which this rank learnt of them. In an inter-communicator, the local group
     * is numbered after the remote one.
     */
    public List<Integer> failedRanks() {
        comm.runtime.progress.progressOnce();
        // Process pending death reports first, so that the result includes the deaths that an agreement just reported.
        while (faults().notices.isDue) {
            comm.runtime.progress.progressOnce();
        }
        List<Integer> members =
                IntStream.of(comm.peerGroup().union(comm.group()).peers).boxed().toList();
        return comm.runtime.transports.processes().deadPeers().stream()
                .map(members::indexOf)
                .filter(rank -> rank >= 0)
                .toList();
    }

    public List<Integer> acknowledge() {
        List<Integer> failed = failedRanks();
        faults().communicators.acknowledge(id());
        return failed;
    }

    /** Starts an agreement that the program has asked for. */
    public Agreement startAgreement(int flags) {
        checkNotInStep();
        return start(flags, 0);
    }

    /** Starts an agreement that only tells when all survivors have come. */
    public Agreement startBarrier() {
        return start(0, 0);
    }

    public Shrink startShrink() {
        checkNotInStep();
        return new Shrink(comm, start(0, comm.runtime.engine.ids().propose()));
    }

    public Decision agree(int flags) {
        return await(startAgreement(flags)).decision();
    }

    public CommImpl shrink() {
        return await(startShrink()).result();
    }

    /** Revokes, and waits until no transfer of a failed communicator can touch this rank's buffers. */
    public void revokeAndDrain() {
        revoke();
        while (faults().findUnfinished() instanceof Transfer transfer
                && !comm.runtime.progress.hasFailed(transfer.peer())) {
            comm.runtime.progress.awaitAtMost(transfer, FailureNotices.CHECK_PERIOD_NS);
        }
    }

    public void beginStep() {
        checkNotInStep();
        faults().beginStep(id());
    }

    public void endStep() {
        faults().endStep();
    }

    /**
     * Refuses agreements inside a step of {@code runWithRecovery}. A rank whose step has thrown would never join one,
     * and a revocation does not end the others' wait.
     */
    private void checkNotInStep() {
        if (faults().isInStep()) {
            throw new MpiException(
                    MpiException.Reason.STATE,
                    "a step of runWithRecovery must not agree, shrink or recover by itself; use allReduce, and let failures propagate");
        }
    }

    private Agreement start(int flags, long proposedId) {
        Decision contribution =
                Decision.contribution(flags, faults().communicators.acknowledgedCount(id()), proposedId);
        Agreement agreement =
                faults().agreements.start(id(), comm.allRanks().context.peers(), contribution);
        comm.runtime.engine.effects++;
        return agreement;
    }

    private <T extends PendingOperation> T await(T operation) {
        comm.runtime.progress.await(operation);
        operation.throwIfFailed();
        return operation;
    }

    private FaultHandler faults() {
        return comm.runtime.engine.faults;
    }

    private long id() {
        return comm.context.context();
    }
}
