package jmpi.internal.comm;

import static java.util.Objects.requireNonNull;

import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.base.process.ProcessGroup;
import jmpi.internal.coll.exec.CommunicatorSetup;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.fault.Agreement;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.engine.fault.Decision;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.engine.progress.ProgressEngine;
import org.jspecify.annotations.Nullable;

/** {@code MPIX_Comm_ishrink}: an agreement on who is left, and then the setup of their communicator. */
public final class Shrink extends PendingOperation {
    private final CommImpl old;
    private final ProgressEngine progress;
    private PendingOperation stage;
    private @Nullable CommImpl made;

    Shrink(CommImpl old, Agreement agreement) {
        this.old = old;
        this.progress = old.runtime.progress;
        this.stage = agreement;
        progress.whenDone(agreement, () -> onAgreed(agreement));
    }

    /** Returns the new communicator, once the operation has completed without failure. */
    public CommImpl result() {
        return requireNonNull(made);
    }

    @Override
    public int peer() {
        return stage.peer();
    }

    @Override
    public long context() {
        return stage.context();
    }

    @Override
    public boolean outlivesPeers() {
        return stage.outlivesPeers();
    }

    private void onAgreed(Agreement agreement) {
        try {
            agreement.throwIfFailed();
            made = survivorsOf(agreement.decision());
        } catch (MpiException e) {
            fail(e);
        }
        if (made instanceof CommImpl comm && !comm.isInter() && comm.size() > 1) {
            exchangeSegments(comm);
        } else {
            progress.finish(this);
        }
    }

    private CommImpl survivorsOf(Decision decision) {
        ProcessGroup all = old.allRanks().group();
        ProcessGroup survivors = all.include(IntStream.range(0, all.size())
                .filter(member -> !decision.excludes(member))
                .toArray());
        if (!old.isInter()) {
            return new CommImpl(
                    old.guard.child(),
                    new Context(old.runtime.engine.ids(), decision.id(), survivors.rank(), survivors.peers),
                    null);
        }
        ProcessGroup remote = old.peerGroup().intersection(survivors);
        if (remote.size() == 0) {
            throw new MpiException(
                    MpiException.Reason.PROCESS_FAILED,
                    old.runtime.transports.processes().worldRanksOf(old.context.peers()),
                    "no rank of the other group is left");
        }
        return InterCommFactory.of(old, decision.id(), old.group().intersection(survivors), remote);
    }

    /** Sets up the collective segments. A further death or revocation is left for the first collective to report. */
    private void exchangeSegments(CommImpl comm) {
        CommunicatorSetup setup = new CommunicatorSetup(
                comm.collectives.team, comm.runtime.collectives.segments(), CommunicatorSetup.NO_ID);
        setup.describe(comm.runtime.collectives);
        stage = comm.collectives.startDescribed();
        progress.whenDone(stage, () -> {
            if (stage.failure() instanceof MpiException failure) {
                setup.abandon();
                if (!CommunicatorFaults.isFault(failure)) {
                    fail(failure);
                }
            } else {
                setup.attach(comm.collectives.team);
            }
            progress.finish(this);
        });
    }
}
