package jmpi.bench;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;

/**
 * Rehearses a table until the JIT has nothing left to compile on any rank. A rehearsal includes the calls that ranks
 * make between two lengths: were the compiler to meet those first while timing, it would throw its code away.
 */
final class WarmUp {
    static final int MAX_SECONDS = 8;

    private static final int QUIET_ROUNDS = 2;
    private static final int SAMPLE_REPETITIONS = 20;
    /** A table of one length is rehearsed many times in a round, or nothing would become hot. */
    private static final long MIN_ROUND_NS = 40_000_000;

    /** Enough for all repetitions on shared memory: a quiet round then foretells a quiet measurement. */
    private static final double SECONDS_PER_REHEARSED_LENGTH = 0.015;

    /** Two ticks of the clock that counts a process's CPU time. */
    private static final long IDLE_NS = 20_000_000;

    private static final int GARBAGE_BYTES = 64 << 10;

    private WarmUp() {}

    /** Code that has seen one kind of buffer compiles better than it ever does in an application. */
    static void useEveryBufferKind(
            Mpi mpi, Stopwatch stopwatch, Benchmark benchmark, Plan plan, Comm allGroups, int ranks) {
        List<Workspace> workspaces = Stream.of(BufferKind.values())
                .map(kind -> new Workspace(mpi, plan.sample(kind), benchmark, ranks))
                .toList();
        long startNs = System.nanoTime();
        do {
            for (Workspace workspace : workspaces) {
                for (long bytes : workspace.sizes) {
                    var _ = stopwatch.time(
                            workspace.operands(bytes), Math.min(SAMPLE_REPETITIONS, plan.maxRepetitions()));
                }
            }
        } while (allGroups.allReduce(System.nanoTime() - startNs < shareOf(plan) * MIN_ROUND_NS, Op.LAND));
        workspaces.forEach(Workspace::close);
    }

    /** The rehearsal is given the seconds that it may spend on each length. */
    static void run(DoubleConsumer rehearsal, Plan plan, Comm allGroups) {
        double seconds = Math.min(plan.secondsPerSize(), MAX_SECONDS * shareOf(plan));
        long endNs = System.nanoTime() + (long) (1e9 * seconds);
        touchYoungGeneration(System.nanoTime() + (long) (1e9 * seconds / MAX_SECONDS));
        for (int quiet = 0; quiet < QUIET_ROUNDS; ) {
            long before = compilingMs();
            long startNs = System.nanoTime();
            do {
                rehearsal.accept(SECONDS_PER_REHEARSED_LENGTH);
            } while (allGroups.allReduce(System.nanoTime() - startNs < MIN_ROUND_NS, Op.LAND));
            letCompilerFinish(endNs);
            quiet = allGroups.allReduce(compilingMs() == before, Op.LAND) ? quiet + 1 : 0;
            if (allGroups.allReduce(System.nanoTime() - endNs > 0, Op.LOR)) {
                return;
            }
        }
    }

    /** Makes garbage up to the next collection. Until the first, new requests cause page faults in the Java heap. */
    private static void touchYoungGeneration(long endNs) {
        WeakReference<byte[]> first = new WeakReference<>(new byte[GARBAGE_BYTES]);
        while (!first.refersTo(null) && System.nanoTime() - endNs < 0) {
            var _ = new WeakReference<>(new byte[GARBAGE_BYTES]);
        }
    }

    /** A lower limit on repetitions asks for a short run. */
    private static double shareOf(Plan plan) {
        return Math.min(1, plan.maxRepetitions() / 1000.0);
    }

    /** The compiler gets little of a core on which a rank spins. */
    private static void letCompilerFinish(long endNs) {
        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long usedNs;
        do {
            usedNs = system.getProcessCpuTime();
            LockSupport.parkNanos(IDLE_NS);
        } while (system.getProcessCpuTime() != usedNs && System.nanoTime() - endNs < 0);
    }

    private static long compilingMs() {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        return compiler == null ? 0 : compiler.getTotalCompilationTime();
    }
}
