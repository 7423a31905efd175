package jmpi.launcher.supervise;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Until it is closed, makes SIGINT, SIGTERM and SIGHUP end the job in good order. The JVM does not tell a shutdown hook
 * which of them came, but exits with 128 plus its number once the hook returns.
 */
public final class ShutdownHook implements AutoCloseable {
    /** The launcher must end even if nobody reads the output that it still holds. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    private volatile Duration grace = Duration.ZERO;

    private ShutdownHook() {}

    public static ShutdownHook install(EventQueue events) {
        ShutdownHook guard = new ShutdownHook();
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> guard.stopJob(events), "interrupt"));
        } catch (IllegalStateException signalCameFirst) {
            guard.stopJob(events);
        }
        return guard;
    }

    /** Waits this much longer, for the ranks' shutdown hooks. */
    public void allow(Duration time) {
        grace = time;
    }

    @Override
    public void close() {
        closed.complete(true);
    }

    private void stopJob(EventQueue events) {
        if (!closed.isDone()) {
            events.stop(1, "the job was interrupted (Ctrl-C, SIGTERM or SIGHUP)");
            closed.completeOnTimeout(false, PATIENCE.plus(grace).toNanos(), TimeUnit.NANOSECONDS)
                    .join();
        }
    }
}
