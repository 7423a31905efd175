package jmpi.internal.engine.trace;

import jdk.jfr.FlightRecorder;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.context.ContextIds;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.engine.p2p.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * Records one rank's calls once the flight recorder has been started. Until then it makes no event and loads no event
 * class.
 */
public record Trace(int rank, ContextIds ids) {
    public static @Nullable CallEvent begin() {
        return FlightRecorder.isInitialized() ? started() : null;
    }

    public void end(@Nullable CallEvent event, String call, Context context, int peer, int tag, long bytes) {
        if (event != null) {
            commit(event, call, context.name(), peer, tag, bytes);
        }
    }

    /** Ends a wait, with the details of the operation that has completed. */
    public void endWait(@Nullable CallEvent event, String call, @Nullable PendingOperation done) {
        if (event == null || done == null) {
            return;
        }
        if (done instanceof Transfer sent && sent.isSend() && sent.dest == Ranks.ANY) {
            // A send that was complete at once has kept no details.
            commit(event, call, "", Ranks.ANY, Ranks.ANY, 0);
        } else if (done instanceof Transfer transfer) {
            commit(
                    event,
                    call,
                    ids.nameOf(done.context()),
                    transfer.isSend() ? transfer.dest : transfer.source(),
                    done.tag(),
                    transfer.length());
        } else {
            commit(event, call, ids.nameOf(done.context()), Ranks.ANY, Ranks.ANY, Math.max(0, done.statusBytes()));
        }
    }

    private static CallEvent started() {
        CallEvent event = new CallEvent();
        event.begin();
        return event;
    }

    private void commit(CallEvent event, String call, String communicator, int peer, int tag, long bytes) {
        event.end();
        if (event.shouldCommit()) {
            event.rank = rank;
            event.call = call;
            event.communicator = communicator;
            event.peer = peer;
            event.tag = tag;
            event.bytes = bytes;
            event.commit();
        }
    }
}
