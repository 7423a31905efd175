package jmpi;

import static jmpi.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.process.ProcessId;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.p2p.SendMode;
import jmpi.internal.engine.p2p.Transfer;
import jmpi.internal.engine.progress.ThreadMode;
import jmpi.internal.startup.diagnosis.StallReporter;
import jmpi.internal.startup.runtime.RankRuntime;
import jmpi.internal.startup.settings.Settings;
import jmpi.simulation.Cluster;
import jmpi.simulation.Costs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The engine knows peers by the process table alone, so it can reach those that were added, and gives up on those that
 * failed.
 */
@Timeout(60)
class ProcessTableTest {
    private static final int WORLD = 2;
    private static final int ALL = 5;
    private static final long CONTEXT = 800;

    @ParameterizedTest
    @ValueSource(ints = {1, 100_000})
    void messagesReachAddedProcesses(int count) {
        run((runtime, everyone) -> {
            int rank = everyone.rank();
            int[] out = IntStream.range(rank, rank + count).toArray();
            int[] in = new int[count];
            Transfer send = start(runtime, everyone, true, (rank + 1) % ALL, out);
            runtime.progress.await(start(runtime, everyone, false, (rank + ALL - 1) % ALL, in));
            runtime.progress.await(send);
            assertThat(in[count - 1]).isEqualTo((rank + ALL - 1) % ALL + count - 1);
        });
    }

    @Test
    void aWaitForAFailedProcessThrowsWithItsName() {
        run((runtime, everyone) -> {
            if (everyone.rank() == 0) {
                runtime.transports.processes().markFailed(3, "was killed");
                assertRefused(
                        MpiException.Reason.UNREACHABLE,
                        "waits for rank 1 of the second job, which was killed",
                        () -> runtime.progress.await(start(runtime, everyone, false, 3, new int[1])));
            }
        });
    }

    /** The first ranks start as a job of their own, and then learn of the others. */
    private static void run(BiConsumer<RankRuntime, Context> program) {
        Cluster cluster = new Cluster(ALL, rank -> rank / 3, Costs.SHUFFLING, 1);
        cluster.allowTimeouts(3);
        cluster.firstJobSize = WORLD;
        cluster.run(1 << 20, 64, (launcher, transports) -> {
            RankRuntime runtime = new RankRuntime(
                    launcher,
                    transports,
                    new StallReporter(launcher),
                    new Settings(Map.of(), new Properties()),
                    new ThreadMode(false, false, false));
            for (int peer = transports.processes().size(); peer < ALL; peer++) {
                transports.processes().addJob(7, ALL - WORLD, "the second job");
                assertThat(transports.processes().add(new ProcessId(7, peer - WORLD), peer / 3, "host"))
                        .isEqualTo(peer);
            }
            program.accept(
                    runtime,
                    new Context(
                            runtime.engine.ids(),
                            CONTEXT,
                            launcher.rank(),
                            IntStream.range(0, ALL).toArray()));
            runtime.close();
        });
    }

    private static Transfer start(RankRuntime runtime, Context context, boolean sends, int partner, int[] array) {
        BufferDescriptor buffer = BufferDescriptor.of(array);
        return sends
                ? runtime.engine.send(
                        context, 0, partner, 0, buffer.element, buffer.memory, 0, buffer.bytes, SendMode.NONBLOCKING)
                : runtime.engine.receive(context, 0, partner, 0, buffer.element, buffer.memory, 0, buffer.bytes);
    }
}
