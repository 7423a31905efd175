package jmpi.bench;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import jmpi.Comm;
import jmpi.Op;

/** Runs a table's lengths, untimed, until the JIT has nothing left to compile on any rank. */
final class WarmUp {
    static final int MAX_SECONDS = 2;

    private static final long QUIET_NS = 200_000_000;
    private static final long BYTES_PER_PASS = 1 << 20;

    private WarmUp() {}

    static void run(Stopwatch stopwatch, Workspace workspace, Plan plan, Comm allGroups) {
        List<Operands[]> operands =
                workspace.sizes.stream().map(workspace::operands).toList();
        // A lower limit on repetitions asks for a short run.
        long limitNs = (long) (1e9
                * Math.min(plan.secondsPerSize(), MAX_SECONDS * Math.min(1, plan.maxRepetitions() / 1000.0)));
        long startNs = System.nanoTime();
        long quietSinceNs = startNs;
        long compilingMs = -1;
        while (!operands.isEmpty()) {
            for (int i = 0; i < operands.size(); i++) {
                long bytes = Math.max(1, workspace.sizes.get(i));
                stopwatch.time(operands.get(i), Math.clamp(BYTES_PER_PASS / bytes, 1, plan.repetitions(bytes)));
            }
            long nowNs = System.nanoTime();
            if (compilingMs != compilingMs()) {
                compilingMs = compilingMs();
                quietSinceNs = nowNs;
            }
            if (allGroups.allReduce(nowNs - quietSinceNs > QUIET_NS || nowNs - startNs > limitNs, Op.LAND)) {
                return;
            }
        }
    }

    private static long compilingMs() {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        return compiler == null ? 0 : compiler.getTotalCompilationTime();
    }
}
