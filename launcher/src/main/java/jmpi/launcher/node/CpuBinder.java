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
    private record Machine(Hwloc hwloc, Topology topology) {}

    private final JobSpec job;
    private final Host host;
    private final EventSink upstream;
    private final FutureTask<Machine> loading;
    private final boolean isNeeded;

    /** Loads hwloc in the background, while the program is being compiled. */
    CpuBinder(JobSpec job, Host host, Path scratch, EventSink upstream) {
        this.job = job;
        this.host = host;
        this.upstream = upstream;
        int ranks = host.ranks().size();
        boolean mayBind = switch (job.binding()) {
            case AUTO -> ranks > 1 && ranks <= Runtime.getRuntime().availableProcessors();
            case NONE -> false;
            default -> true;
        };
        isNeeded = ranks > 0 && (mayBind || job.reportsBindings());
        loading = new FutureTask<>(() -> {
            Hwloc hwloc = Hwloc.load(scratch);
            return new Machine(hwloc, Topology.of(hwloc));
        });
        if (isNeeded) {
            Thread.ofPlatform().daemon().name("hwloc").start(loading);
        }
    }

    Process start(int rank, ProcessBuilder builder) throws IOException {
        if (!isNeeded) {
            return builder.start();
        }
        Machine machine;
        try {
            machine = loading.get();
        } catch (ExecutionException | InterruptedException e) {
            String why =
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage());
            if (job.binding() != BindingPolicy.AUTO && job.binding() != BindingPolicy.NONE) {
                throw new BadInputException("--bind-to cannot be obeyed: " + why);
            }
            report(rank, "is not bound: " + why);
            return builder.start();
        }
        return startBound(rank, builder, machine);
    }

    /** JNA unpacks itself into the job's folder, which must outlast that. */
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

    private Process startBound(int rank, ProcessBuilder builder, Machine machine) throws IOException {
        BitSet all = machine.topology.cpus();
        BitSet cpus = job.binding()
                .cpusOf(host.ranks().headMap(rank).size(), host.ranks().size(), machine.topology);
        report(rank, (cpus.equals(all) ? "may use all of " : "is bound to ") + machine.topology.describe(cpus));
        if (cpus.equals(all) || !machine.hwloc.isThisSystem()) {
            return builder.start();
        }
        machine.hwloc.bind(cpus);
        try {
            return builder.start();
        } finally {
            machine.hwloc.bind(all);
        }
    }

    private void report(int rank, String text) {
        if (job.reportsBindings()) {
            upstream.post(
                    new Event.Note("rank " + rank + (host.isLocal() ? "" : " on host " + host.name()) + " " + text));
        }
    }
}
