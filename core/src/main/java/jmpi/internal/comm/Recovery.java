package jmpi.internal.comm;

import java.util.List;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.context.Context;
import jmpi.internal.context.ContextIds;
import jmpi.internal.fault.Agreement;
import jmpi.internal.fault.Decision;
import jmpi.internal.p2p.FaultHandler;
import jmpi.internal.process.ProcessGroup;
import jmpi.internal.process.ProcessTable;

/** The calls of ULFM on a communicator, which work whoever has died. Callers have entered the guard. */
public record Recovery(CommImpl comm) {
    public void revoke() {
        comm.runtime.progress.effects++;
        faults().revoke(id());
        comm.runtime.progress.progressOnce();
    }

    public boolean isRevoked() {
        comm.runtime.progress.progressOnce();
        return faults().communicators.isRevoked(id());
    }

    /** Returns the dead among the ranks that calls name. */
    public List<Integer> failedRanks() {
        comm.runtime.progress.progressOnce();
        // Those that an agreement has just told of must be among them.
        while (faults().notices.isDue()) {
            comm.runtime.progress.progressOnce();
        }
        ProcessTable processes = comm.runtime.transports.processes();
        return IntStream.range(0, comm.context.size())
                .filter(rank -> processes.isDead(comm.context.peer(rank)))
                .boxed()
                .toList();
    }

    public List<Integer> acknowledge() {
        List<Integer> failed = failedRanks();
        faults().communicators.acknowledge(id());
        return failed;
    }

    public Agreement startAgreement(boolean flag) {
        return start(flag, 0);
    }

    public boolean agree(boolean flag) {
        return await(startAgreement(flag)).flag();
    }

    public CommImpl shrink() {
        ContextIds ids = comm.runtime.engine.ids();
        Decision decision = await(start(true, ids.propose()));
        ProcessGroup all = comm.allRanks().group();
        ProcessGroup survivors = all.include(IntStream.range(0, all.size())
                .filter(member -> !decision.excludes(member))
                .toArray());
        if (!comm.isInter()) {
            return new CommImpl(
                            comm.guard.child(),
                            new Context(ids, decision.id(), survivors.rank(), survivors.peers),
                            null)
                    .withSegmentsUnlessFailed();
        }
        ProcessGroup remote = comm.peerGroup().intersection(survivors);
        if (remote.size() == 0) {
            throw new MpiException(
                    MpiException.Reason.PROCESS_FAILED,
                    comm.runtime.transports.processes().worldRanksOf(comm.context.peers()),
                    "no rank of the other group is left");
        }
        return InterCommFactory.of(comm, decision.id(), comm.group().intersection(survivors), remote);
    }

    private Agreement start(boolean flag, long proposedId) {
        Agreement agreement =
                faults().agreements.start(id(), comm.allRanks().context.peers(), flag, proposedId);
        comm.runtime.progress.effects++;
        return agreement;
    }

    private Decision await(Agreement agreement) {
        comm.runtime.progress.await(agreement);
        agreement.throwIfFailed();
        return agreement.decision();
    }

    private FaultHandler faults() {
        return comm.runtime.engine.faults;
    }

    private long id() {
        return comm.context.context();
    }
}
