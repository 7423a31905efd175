package jmpi;

import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import jmpi.internal.services.threadjob.ThreadJob;
import jmpi.internal.startup.runtime.RankRuntime;
import jmpi.internal.startup.settings.Settings;

/**
 * Has the JVM load and link the code of a recovery before a rank dies, which would otherwise take ten times as long as
 * the recovery itself. Two threads of a job of their own outlive a third.
 */
final class RecoveryWarmUp {
    private static final int VICTIM = 2;
    private static final AtomicBoolean HAS_RUN = new AtomicBoolean();

    private RecoveryWarmUp() {}

    static void runOnce() {
        // An interrupt would end that job.
        if (!Thread.currentThread().isInterrupted() && !HAS_RUN.getAndSet(true)) {
            ThreadJob.run(VICTIM + 1, new Settings(Map.of(), new Properties()), false, false, RecoveryWarmUp::recover);
        }
    }

    private static void recover(RankRuntime runtime, ThreadJob.FailureListener listener) {
        try (Mpi mpi = new Mpi(runtime, ThreadLevel.FUNNELED)) {
            Comm world = mpi.world();
            world.agree(true);
            if (world.rank() == VICTIM) {
                return;
            }
            runtime.engine.faults.notices.accept(runtime.transports.processes().idOf(VICTIM));
            try {
                world.recv(Buf.of(new int[1]), VICTIM, 0);
            } catch (MpiException expected) {
                world.revoke();
            }
            world.shrink().close();
        }
    }
}
