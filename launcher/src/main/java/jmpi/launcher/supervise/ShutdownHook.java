package jmpi.launcher.supervise;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import jmpi.launcher.wire.EventSink;

/**
 * Until it is closed, makes SIGINT, SIGTERM and SIGHUP shut the job down cleanly. The JVM does not tell a shutdown hook
 * which of them came, but exits with 128 plus its number once the hook returns.
 */
public final class ShutdownHook implements AutoCloseable {
    /** The launcher must end even if nobody reads the output that it still holds. */
    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(5);

    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    private volatile Duration grace = Duration.ZERO;

    private ShutdownHook() {}

    public static ShutdownHook install(EventSink events) {
        ShutdownHook hook = new ShutdownHook();
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> hook.stopJob(events), "interrupt"));
        } catch (IllegalStateException signalCameFirst) {
            hook.stopJob(events);
        }
        return hook;
    }

    /** Extends the hook's timeout by the ranks' grace period, in which their own shutdown hooks run. */
    public void setGrace(Duration time) {
        grace = time;
    }

    @Override
    public void close() {
        closed.complete(true);
    }

    private void stopJob(EventSink events) {
        if (!closed.isDone()) {
            events.fail(1, "the job was interrupted (Ctrl-C, SIGTERM or SIGHUP)");
            closed.completeOnTimeout(false, SHUTDOWN_TIMEOUT.plus(grace).toNanos(), TimeUnit.NANOSECONDS)
                    .join();
        }
    }
}
