package jmpi.internal.services.dynamic;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import jmpi.MpiException;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.Introduction;
import jmpi.internal.comm.LeaderLink;
import jmpi.internal.startup.join.Port;
import jmpi.internal.startup.join.PortConnection;
import jmpi.internal.startup.runtime.RankRuntime;
import org.jspecify.annotations.Nullable;

/** A rank's open ports, and the calls that join two groups through one. Callers have entered the guard. */
public final class Ports {
    private final RankRuntime runtime;
    private final Map<String, Port> open = new HashMap<>();

    /** The leader's end of a connection, which its first exchange makes. */
    private static final class Link implements LeaderLink {
        private final CommImpl comm;
        private final Supplier<CompletableFuture<PortConnection>> opener;
        private @Nullable CompletableFuture<PortConnection> connection;

        Link(CommImpl comm, Supplier<CompletableFuture<PortConnection>> opener) {
            this.comm = comm;
            this.opener = opener;
        }

        @Override
        public String exchange(String own) {
            connection = connection == null ? opener.get() : connection;
            PortConnection other = ExternalWait.await(comm, connection, MpiException.Reason.PORT);
            return ExternalWait.await(comm, ExternalWait.start(() -> other.exchange(own)), MpiException.Reason.PORT);
        }

        @Override
        public void close() {
            if (connection != null) {
                connection.cancel(false);
                var _ = connection.thenAccept(PortConnection::close);
            }
        }
    }

    public Ports(RankRuntime runtime) {
        this.runtime = runtime;
    }

    public String open() {
        try {
            Port port = runtime.transports.processes().canMeetOtherJobs()
                    ? Port.open(runtime.settings.interfaces())
                    : Port.onLoopback(runtime.settings.interfaces());
            runtime.transports.resources().closeWithRank(port);
            open.put(port.name(), port);
            return port.name();
        } catch (IOException e) {
            throw new MpiException(MpiException.Reason.SYSTEM, "cannot open a port: " + e.getMessage(), e);
        }
    }

    public void close(String name) {
        runtime.transports.resources().closeNow(named(name));
        open.remove(name);
    }

    /** A null timeout is none. */
    public CommImpl accept(CommImpl comm, @Nullable String name, int root, @Nullable Duration timeout) {
        return Introduction.run(comm, root, new Link(comm, () -> {
            Port port = named(name);
            CompletableFuture<PortConnection> client = failingAfter(timeout, "no client connected");
            acceptInto(client, port);
            return client;
        }));
    }

    public static CommImpl connect(CommImpl comm, @Nullable String name, int root, @Nullable Duration timeout) {
        return Introduction.run(comm, root, new Link(comm, () -> {
            CompletableFuture<PortConnection> server = failingAfter(timeout, "the server did not accept");
            Thread.startVirtualThread(() -> {
                try {
                    PortConnection connection = PortConnection.connect(String.valueOf(name));
                    closeIfFails(server, connection);
                    connection.awaitOffer();
                    server.complete(connection);
                } catch (Throwable e) {
                    server.completeExceptionally(e);
                }
            });
            return server;
        }));
    }

    private static void acceptInto(CompletableFuture<PortConnection> result, Port port) {
        CompletableFuture<PortConnection> next = port.accept();
        var _ = result.whenComplete((_, _) -> next.cancel(false));
        var _ = next.whenCompleteAsync(
                (client, failure) -> {
                    if (failure != null) {
                        result.completeExceptionally(failure);
                        return;
                    }
                    closeIfFails(result, client);
                    if (client.offer()) {
                        result.complete(client);
                        return;
                    }
                    client.close();
                    if (!result.isDone()) {
                        acceptInto(result, port);
                    }
                },
                Thread::startVirtualThread);
    }

    private static void closeIfFails(CompletableFuture<PortConnection> result, PortConnection connection) {
        var _ = result.whenComplete((_, failure) -> {
            if (failure != null) {
                connection.close();
            }
        });
    }

    private static CompletableFuture<PortConnection> failingAfter(@Nullable Duration timeout, String what) {
        CompletableFuture<PortConnection> result = new CompletableFuture<>();
        if (timeout != null) {
            CompletableFuture<Boolean> timer = new CompletableFuture<Boolean>()
                    .completeOnTimeout(true, TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
            var _ = timer.thenRun(() ->
                    result.completeExceptionally(new TimeoutException(what + " within " + timeout.toMillis() + " ms")));
            var _ = result.whenComplete((_, _) -> timer.cancel(false));
        }
        return result;
    }

    private Port named(@Nullable String name) {
        if (open.get(name) instanceof Port port) {
            return port;
        }
        throw new MpiException(MpiException.Reason.PORT, "the port was not opened by this rank, or has been closed");
    }
}
