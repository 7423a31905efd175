package jmpi.launcher.node;

import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import jmpi.ffi.hwloc.Hwloc;
import jmpi.launcher.job.JobSpec;
import jmpi.launcher.os.Topology;
import jmpi.launcher.placement.BindingPolicy;
import jmpi.launcher.placement.Host;
import jmpi.launcher.util.BadInputException;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.EventSink;

/**
 * Starts ranks on their CPUs. A process inherits the binding of the thread that starts it, so a rank's JVM is bound
 * from its first instruction, and sizes its collector and compiler threads to match.
 */
final class CpuBinder implements AutoCloseable {
    private record LoadedHwloc(Hwloc hwloc, Topology topology) {}

    private final JobSpec job;
    private final Host host;
    private final EventSink events;
    private final FutureTask<LoadedHwloc> loading;
    private final boolean isNeeded;

    /** Loads hwloc in the background, while the program is being compiled. */
    CpuBinder(JobSpec job, Host host, Path tempDir, EventSink events) {
        this.job = job;
        this.host = host;
        this.events = events;
        int ranks = host.ranks().size();
        boolean mayBind = switch (job.binding()) {
            case AUTO -> ranks > 1 && ranks <= Runtime.getRuntime().availableProcessors();
            case NONE -> false;
            default -> true;
        };
        isNeeded = ranks > 0 && (mayBind || job.reportsBindings());
        loading = new FutureTask<>(() -> {
            Hwloc hwloc = Hwloc.load(tempDir);
            return new LoadedHwloc(hwloc, Topology.of(hwloc));
        });
        if (isNeeded) {
            Thread.ofPlatform().daemon().name("hwloc").start(loading);
        }
    }

    Process start(int rank, ProcessBuilder builder) throws IOException {
        if (!isNeeded) {
            return builder.start();
        }
        LoadedHwloc loaded;
        try {
            loaded = loading.get();
        } catch (ExecutionException | InterruptedException e) {
            String why =
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage());
            if (job.binding() != BindingPolicy.AUTO && job.binding() != BindingPolicy.NONE) {
                throw new BadInputException("--bind-to cannot be obeyed: " + why);
            }
            report(rank, "is not bound: " + why);
            return builder.start();
        }
        return startBound(rank, builder, loaded);
    }

    /** Waits for hwloc to load, so that the job's folder is not deleted while JNA unpacks into it. Closes hwloc. */
    @Override
    public void close() {
        try {
            if (isNeeded) {
                loading.get().hwloc.close();
            }
        } catch (ExecutionException | InterruptedException e) {
            // Nothing was loaded.
        }
    }

    private Process startBound(int rank, ProcessBuilder builder, LoadedHwloc loaded) throws IOException {
        BitSet all = loaded.topology.cpus();
        BitSet cpus = job.binding()
                .cpusOf(host.ranks().headMap(rank).size(), host.ranks().size(), loaded.topology);
        report(rank, (cpus.equals(all) ? "may use all of " : "is bound to ") + loaded.topology.describe(cpus));
        if (cpus.equals(all) || !loaded.hwloc.isThisSystem()) {
            return builder.start();
        }
        loaded.hwloc.bind(cpus);
        try {
            return builder.start();
        } finally {
            loaded.hwloc.bind(all);
        }
    }

    private void report(int rank, String text) {
        if (job.reportsBindings()) {
            events.post(
                    new Event.Message("rank " + rank + (host.isLocal() ? "" : " on host " + host.name()) + " " + text));
        }
    }
}
