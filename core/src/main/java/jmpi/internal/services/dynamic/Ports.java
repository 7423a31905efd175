package jmpi.internal.services.dynamic;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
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

    public CommImpl accept(CommImpl comm, @Nullable String name, int root) {
        return Introduction.run(comm, root, new Link(comm, () -> named(name).accept()));
    }

    public static CommImpl connect(CommImpl comm, @Nullable String name, int root) {
        return Introduction.run(
                comm,
                root,
                new Link(comm, () -> ExternalWait.start(() -> PortConnection.connect(String.valueOf(name)))));
    }

    private Port named(@Nullable String name) {
        if (open.get(name) instanceof Port port) {
            return port;
        }
        throw new MpiException(MpiException.Reason.PORT, "the port was not opened by this rank, or has been closed");
    }
}
