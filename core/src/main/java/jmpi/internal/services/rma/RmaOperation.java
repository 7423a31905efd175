package jmpi.internal.services.rma;

import jmpi.MpiException;
import jmpi.internal.engine.operation.CompoundOperation;
import jmpi.internal.engine.p2p.Transfer;
import jmpi.internal.engine.progress.ProgressEngine;

/** One call's transfers to a target. It is done when the origin's buffers are free again. */
public final class RmaOperation extends CompoundOperation {
    private final WindowTarget target;

    /** Whether a request reports its failure, which a flush otherwise does. */
    final boolean isRequested;

    final long serial;

    /** Whether it waits for a lock, which any rank may hold. */
    boolean isLock;

    /** The number of running parts, plus one until {@link #endStarting} is called. */
    private int parts = 1;

    RmaOperation(WindowTarget target, long serial, boolean isRequested) {
        super(target.window.context().context(), target.peer);
        this.target = target;
        this.serial = serial;
        this.isRequested = isRequested;
    }

    @Override
    public boolean involvesAllMembers() {
        return isLock;
    }

    void addPart() {
        parts++;
        target.partsRunning++;
    }

    void endPart() {
        target.partsRunning--;
        endStarting();
    }

    /** Ends an RDMA part. The device also completes transfers to a lost peer, with {@code landed} false. */
    void endRdma(boolean landed) {
        if (landed) {
            endPart();
            return;
        }
        ProgressEngine progress = target.window.progress();
        // Retry until the engine knows whether the peer has died or left, which decides the exception.
        progress.later(() -> {
            try {
                progress.checkAlive(target.peer);
                endRdma(false);
            } catch (MpiException e) {
                fail(e);
                endPart();
            }
        });
    }

    /** Says that no more parts will be added. */
    void endStarting() {
        if (--parts == 0) {
            target.onDone(this);
        }
    }

    void add(Transfer transfer) {
        if (transfer.isDone()) {
            check(transfer);
            return;
        }
        addPart();
        target.window.progress().whenDone(transfer, () -> {
            check(transfer);
            endPart();
        });
    }

    private void check(Transfer transfer) {
        if (transfer.failure() instanceof MpiException cause) {
            fail(cause);
        } else if (!transfer.isSend() && !transfer.filledBuffer()) {
            // A server also refuses an atomic update whose lock a dead rank may hold.
            fail(
                    target.window.engine().faults.communicators.ofCommunicator(context()) instanceof MpiException death
                            ? death
                            : new MpiException(
                                    MpiException.Reason.RANGE,
                                    "rank " + target.rank
                                            + " refused an access: it lies outside the window's attached memory, splits an"
                                            + " element, or the memory was closed"));
        }
        target.window.engine().recycle(transfer);
    }
}
