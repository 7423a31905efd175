package jmpi.perf.micro;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import jmpi.ffi.RawMemory;
import jmpi.ffi.ThisProcess;
import jmpi.ffi.ucx.UcpContext;
import jmpi.ffi.ucx.UcpWorker;
import jmpi.ffi.ucx.Ucx;
import jmpi.internal.startup.settings.Settings;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openucx.jucx.ucp.UcpConstants;
import org.openucx.jucx.ucp.UcpEndpoint;
import org.openucx.jucx.ucp.UcpEndpointParams;
import org.openucx.jucx.ucp.UcpParams;
import org.openucx.jucx.ucp.UcpWorkerParams;
import org.openucx.jucx.ucs.UcsConstants;

/** An active message of 8 bytes from a UCX worker to itself, sent and received, through each of two bindings. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class UcxBinding {
    /** JUCX needs a UCX that is as new as itself. */
    private static final int JUCX_MINOR_VERSION = 18;

    private static final int BYTES = 8;

    /** Returns why these benchmarks cannot run here, if so. */
    public static Optional<String> whyUnusable() {
        try {
            Ucx ucx = load();
            return ucx.minorVersion() >= JUCX_MINOR_VERSION
                    ? Optional.empty()
                    : Optional.of("JUCX needs UCX 1." + JUCX_MINOR_VERSION + " and this is " + ucx.version()
                            + "; JMPI_UCX_HOME chooses another");
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    @Benchmark
    public void jmpi(Ours ours) {
        long wanted = ours.received + BYTES;
        long request = ours.worker.send(ours.endpoint, ours.message, BYTES);
        while (ours.worker.test(request) == UcpWorker.RUNNING) {
            ours.worker.progress();
        }
        do {
            ours.worker.progress();
        } while (ours.received < wanted);
    }

    @Benchmark
    public void jucx(Jucx theirs) throws Exception {
        long wanted = theirs.received + BYTES;
        theirs.worker.progressRequest(theirs.endpoint.sendAmNonBlocking(
                0, 0, 0, theirs.message, BYTES, UcpConstants.UCP_AM_SEND_FLAG_EAGER, null));
        do {
            theirs.worker.progress();
        } while (theirs.received < wanted);
    }

    /** JUCX then finds this library already loaded, and so uses the same one. */
    private static Ucx load() throws IOException {
        // The cheapest transport that can report a lost peer, as the endpoints of jmpi demand.
        ThisProcess.setVariable("UCX_TLS", "posix");
        ThisProcess.setVariable("UCX_POSIX_ERROR_HANDLING", "y");
        return Ucx.load(new Settings(System.getenv(), System.getProperties()).ucxHome());
    }

    @State(Scope.Benchmark)
    public static class Ours implements UcpWorker.Listener {
        final long message = RawMemory.allocate(Arena.global(), BYTES);
        UcpWorker worker;
        long endpoint;
        long received;

        @Setup
        public void connect() throws IOException {
            worker = new UcpWorker(new UcpContext(load(), 1, Map.of()), this);
            endpoint = worker.connect(0, worker.address());
        }

        @Override
        public void onMessage(long address, int bytes) {
            received += bytes;
        }

        @Override
        public void onError(int peer, int status) {
            throw new IllegalStateException("the endpoint failed with status " + status);
        }
    }

    @State(Scope.Benchmark)
    public static class Jucx {
        final long message = RawMemory.allocate(Arena.global(), BYTES);
        org.openucx.jucx.ucp.UcpWorker worker;
        UcpEndpoint endpoint;
        long received;

        @Setup
        public void connect() throws IOException {
            var _ = load();
            UcpParams features =
                    new UcpParams().requestAmFeature().requestRmaFeature().requestWakeupFeature();
            worker = new org.openucx.jucx.ucp.UcpContext(features).newWorker(new UcpWorkerParams());
            worker.setAmRecvHandler(
                    0,
                    (_, _, data, _) -> {
                        received += data.getLength();
                        return UcsConstants.STATUS.UCS_OK;
                    },
                    UcpConstants.UCP_AM_FLAG_WHOLE_MSG);
            endpoint = worker.newEndpoint(
                    new UcpEndpointParams().setUcpAddress(worker.getAddress()).setPeerErrorHandlingMode());
        }
    }
}
