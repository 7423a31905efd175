package jmpi.internal.diagnosis;

import jdk.jfr.FlightRecorder;
import jmpi.internal.context.Context;
import jmpi.internal.process.Ranks;
import org.jspecify.annotations.Nullable;

/** Records calls once the flight recorder has been started. Until then it makes no event and loads no event class. */
public final class Trace {
    private Trace() {}

    public static @Nullable CallEvent begin() {
        return FlightRecorder.isInitialized() ? started() : null;
    }

    public static void end(
            @Nullable CallEvent event, String call, @Nullable Context context, int peer, int tag, long bytes) {
        if (event != null) {
            commit(event, call, context, peer, tag, bytes);
        }
    }

    /** Ends a call that is about several transfers. */
    public static void end(@Nullable CallEvent event, String call) {
        end(event, call, null, Ranks.ANY, Ranks.ANY, 0);
    }

    private static CallEvent started() {
        CallEvent event = new CallEvent();
        event.begin();
        return event;
    }

    private static void commit(CallEvent event, String call, @Nullable Context context, int peer, int tag, long bytes) {
        event.end();
        if (event.shouldCommit()) {
            event.call = call;
            event.communicator = context == null ? "" : context.name();
            event.peer = peer;
            event.tag = tag;
            event.bytes = bytes;
            event.commit();
        }
    }
}
