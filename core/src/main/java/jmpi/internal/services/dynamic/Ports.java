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
    private static final int OFFER_SECONDS = 5;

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
            CompletableFuture<PortConnection> client = new CompletableFuture<>();
            acceptInto(client, port, expiryOf(client, timeout, "no client connected"));
            return client;
        }));
    }

    public static CommImpl connect(CommImpl comm, @Nullable String name, int root, @Nullable Duration timeout) {
        return Introduction.run(comm, root, new Link(comm, () -> {
            CompletableFuture<PortConnection> server = new CompletableFuture<>();
            var _ = expiryOf(server, timeout, "the server did not accept").thenAccept(server::completeExceptionally);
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

    /** Accepts one client. A client that connects in time gets {@link #OFFER_SECONDS} more to answer the offer. */
    private static void acceptInto(
            CompletableFuture<PortConnection> result, Port port, CompletableFuture<TimeoutException> expiry) {
        CompletableFuture<PortConnection> next = port.accept();
        var _ = result.whenComplete((_, _) -> next.cancel(false));
        var _ = expiry.thenAccept(next::completeExceptionally);
        var _ = next.whenCompleteAsync(
                (client, failure) -> {
                    if (failure != null) {
                        result.completeExceptionally(failure);
                        return;
                    }
                    closeIfFails(result, client);
                    var _ = expiry.thenAcceptAsync(
                            result::completeExceptionally,
                            CompletableFuture.delayedExecutor(OFFER_SECONDS, TimeUnit.SECONDS));
                    if (client.offer()) {
                        result.complete(client);
                        return;
                    }
                    client.close();
                    if (!result.isDone()) {
                        acceptInto(result, port, expiry);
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

    /** Returns a future that completes at the timeout. It is cancelled if {@code result} completes first. */
    private static CompletableFuture<TimeoutException> expiryOf(
            CompletableFuture<?> result, @Nullable Duration timeout, String what) {
        CompletableFuture<TimeoutException> expiry = new CompletableFuture<>();
        if (timeout != null) {
            long ns = TimeUnit.NANOSECONDS.convert(timeout);
            var _ = expiry.completeOnTimeout(
                    new TimeoutException(what + " within " + TimeUnit.NANOSECONDS.toMillis(ns) + " ms"),
                    ns,
                    TimeUnit.NANOSECONDS);
            var _ = result.whenComplete((_, _) -> expiry.cancel(false));
        }
        return expiry;
    }

    private Port named(@Nullable String name) {
        if (open.get(name) instanceof Port port) {
            return port;
        }
        throw new MpiException(MpiException.Reason.PORT, "the port was not opened by this rank, or has been closed");
    }
}
