package jmpi;

import java.io.IOException;
import jmpi.internal.coll.Collectives;
import jmpi.internal.links.Links;
import jmpi.internal.memory.UserAllocator;
import jmpi.internal.p2p.Context;
import jmpi.internal.p2p.Engine;
import jmpi.internal.p2p.Onlooker;
import jmpi.internal.p2p.Patience;
import jmpi.internal.p2p.Transfer;
import jmpi.internal.pmi.Launcher;
import jmpi.internal.reduce.Reducer;
import jmpi.internal.settings.Settings;

/** The parts of one rank's runtime, from joining the job to leaving it. */
final class Session {
    final Links links;
    final Engine engine;
    final Reducer reducer = new Reducer();
    final Collectives collectives;
    final UserAllocator allocator;
    final ScalarCell scalar = new ScalarCell();
    final int rank;
    final int size;

    /** Above every context that this rank has used. World and self have the first ones. */
    long nextContext = 2L * Context.IDS_PER_COMMUNICATOR;

    private final Launcher launcher;
    private final boolean printsStatistics;
    private final Thread owner = Thread.currentThread();
    private boolean closed;

    Session(Launcher launcher, Links links, Onlooker onlooker, Settings settings) {
        this.launcher = launcher;
        this.links = links;
        this.printsStatistics = settings.printsStatistics();
        this.rank = launcher.rank();
        this.size = launcher.size();
        this.engine = new Engine(links, Patience.of(links.placement().hasOwnCore()), onlooker);
        this.collectives = new Collectives(engine, reducer, links, settings.algorithms(), settings.checksCollectives());
        this.allocator = new UserAllocator(links.host().heap());
    }

    Statistics statistics() {
        return new Statistics(links.transports(), links.readCounters());
    }

    boolean isClosed() {
        return closed;
    }

    void checkUsable() {
        if (closed || !owner.equals(Thread.currentThread()) || reducer.isInUserCode()) {
            throw unusable();
        }
    }

    /** Waits for a blocking call's transfer. */
    Status await(Transfer transfer) {
        try {
            engine.await(transfer);
        } catch (MpiException e) {
            engine.withdraw(transfer);
            throw e;
        }
        return finish(transfer);
    }

    /** Returns the outcome of a transfer that is done, or throws its failure, and gives the transfer back. */
    Status finish(Transfer transfer) {
        try {
            transfer.throwIfFailed();
            if (transfer.isSend()) {
                return Status.EMPTY;
            }
            return transfer.isCancelled()
                    ? Status.CANCELLED
                    : Status.of(transfer.source(), transfer.tag(), transfer.element(), transfer.messageBytes());
        } finally {
            engine.recycle(transfer);
        }
    }

    void abort(int status, String cause) {
        launcher.abort(status >= 1 && status <= 255 ? status : 1, cause);
    }

    void close() {
        if (closed) {
            return;
        }
        checkUsable();
        closed = true;
        if (printsStatistics) {
            System.err.println("jmpi: rank " + rank + " " + statistics());
        }
        links.close();
        try {
            launcher.finish();
        } catch (IOException e) {
            throw new MpiException(MpiException.Reason.SYSTEM, "cannot leave the job: " + e.getMessage(), e);
        }
    }

    private MpiException unusable() {
        String why;
        if (closed) {
            why = "Mpi is closed";
        } else if (owner.equals(Thread.currentThread())) {
            why = "an Op's function must not call jmpi";
        } else {
            why = "only the thread that called Mpi.init (\"" + owner.getName() + "\") may make this call";
        }
        return new MpiException(MpiException.Reason.STATE, why);
    }
}
