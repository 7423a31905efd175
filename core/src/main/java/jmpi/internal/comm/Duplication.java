package jmpi.internal.comm;

import jmpi.MpiException;
import jmpi.internal.coll.exec.CommunicatorSetup;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.engine.p2p.MessageEngine;

/**
 * {@code MPI_Comm_dup} and {@code MPI_Comm_idup}, which need one exchange: of an id and of segments. Callers have
 * entered the guard.
 */
public final class Duplication {
    private final CommImpl original;
    private final CommCollectives exchange;
    private final Attributes attributes;
    private final CommunicatorSetup setup;

    /** @param waits whether {@link #run} follows, and not {@link #start} */
    public Duplication(CommImpl original, boolean waits) {
        this.original = original;
        this.exchange = original.allRanks().collectives;
        this.attributes = copyAttributes(original, waits);
        this.setup = new CommunicatorSetup(
                exchange.team,
                original.isInter() ? null : original.runtime.collectives.segments(),
                original.runtime.engine.ids().propose());
    }

    public CommImpl run() {
        setup.describe(original.runtime.collectives);
        try {
            exchange.runDescribed();
        } catch (MpiException e) {
            setup.abandon();
            throw e;
        }
        return finish();
    }

    public PendingOperation start() {
        setup.describe(original.runtime.collectives);
        PendingOperation call = exchange.startDescribed();
        original.runtime.progress.whenDone(call, () -> {
            if (call.failure() != null) {
                setup.abandon();
            }
        });
        return call;
    }

    /** Returns the new communicator. Call it only once the exchange has completed. */
    public CommImpl finish() {
        CommImpl copy = original.copyWithId(setup.id());
        copy.attributes = attributes;
        setup.attach(copy.collectives.team);
        return copy;
    }

    /**
     * Runs the attributes' copy callbacks. If one throws, this rank still joins the exchange, or the other ranks would
     * match it with this rank's next collective. The duplicate's collectives then fail on those ranks.
     */
    private static Attributes copyAttributes(CommImpl original, boolean waits) {
        try {
            return original.attributes.copy(original);
        } catch (Throwable e) {
            CommCollectives exchange = original.allRanks().collectives;
            MessageEngine engine = original.runtime.engine;
            CommunicatorSetup setup =
                    new CommunicatorSetup(exchange.team, null, engine.ids().propose());
            setup.describe(original.runtime.collectives);
            Runnable tellOthers = () -> engine.failCollectives(setup.id());
            if (waits) {
                exchange.runDescribed();
                tellOthers.run();
            } else {
                original.runtime.progress.whenDone(exchange.startDescribed(), tellOthers);
            }
            throw e;
        }
    }
}
