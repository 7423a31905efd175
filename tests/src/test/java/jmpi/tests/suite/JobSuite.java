package jmpi.tests.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.select.SelectionTable;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What must hold over every transport, in jobs of real processes or threads. A transport's test extends this class.
 *
 * <p>The random cases use a fixed seed; {@code -Dsuite.seed=N} tries another.
 */
public abstract class JobSuite {
    private static final long SEED = Long.getLong("suite.seed", 1);
    private static final int OPTIMISED_RANKS = 2;
    private static final List<Class<?>> ALWAYS_OPTIMISED =
            List.of(ThreadCases.class, ShortPathCases.class, ModelCases.class);

    private static final List<Class<?>> MAIN_CALLS = List.of(
            TransferCases.class,
            MatchingCases.class,
            RequestCases.class,
            CollectiveCases.class,
            OperationCases.class,
            CommunicatorCases.class,
            BadInputCases.class,
            LifetimeCases.class);

    private static final List<Class<?>> FURTHER_CALLS = List.of(
            DatatypeCases.class,
            NonblockingCases.class,
            GradientCases.class,
            ObjectCases.class,
            GroupCases.class,
            InterCases.class,
            TopologyCases.class,
            WindowCases.class,
            LockCases.class,
            AtomicCases.class,
            PartitionCases.class,
            FileCases.class,
            FileViewCases.class);

    /** Makes a job use the transport under test. */
    protected abstract Job configure(Job job);

    /** Returns a job whose ranks run a program of this package. */
    Job start(int ranks, Class<?> program, String... arguments) {
        return Job.of(ranks, program, arguments);
    }

    /** {@code -Dsuite.ranks=N} chooses one. */
    static IntStream jobSizes() {
        return Integer.getInteger("suite.ranks") instanceof Integer ranks
                ? IntStream.of(ranks)
                : IntStream.of(1, 2, 3, 5, 8);
    }

    @ParameterizedTest
    @MethodSource("jobSizes")
    void everyCall(int ranks) {
        boolean hasFurtherCalls = ranks != 3 && ranks != 8;
        Stream<Class<?>> groups =
                Stream.concat(MAIN_CALLS.stream(), hasFurtherCalls ? FURTHER_CALLS.stream() : Stream.of());
        assertThat(run(ranks, job -> {}, groups.toArray(Class<?>[]::new)).stderr())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    void randomProgramsCaughtErrorsAndLoopsUntilTheyAreCompiled(int ranks) {
        run(ranks, job -> {}, ShortPathCases.class, ModelCases.class, ErrorCases.class, RepeatCases.class);
    }

    @Test
    void gridsAndSortsOnEachNumberOfRanks() {
        run(12, job -> {}, GridCases.class, SortCases.class);
    }

    /** {@code -Dsuite.case=Group.method} and {@code -Dsuite.ranks=N} choose it. */
    @Test
    void oneCase() {
        String name = System.getProperty("suite.case", "ShortPathCases.aBufferedSendLetsItsBufferChange");
        String method = Cases.class.getPackageName() + "." + name.replace('.', '#');
        Job job = start(Integer.getInteger("suite.ranks", 2), Cases.class, Long.toString(SEED), method);
        assertThat(configure(job).run().assertSuccess().lines()).containsExactly(name);
    }

    @Test
    void checksCoverEveryFormOfCollective() {
        run(
                5,
                job -> job.env("JMPI_CHECK", "1"),
                CheckedCases.class,
                InterCases.class,
                TopologyCases.class,
                NonblockingCases.class);
    }

    @Test
    void bothOldDialects() {
        run(
                4,
                job -> job.options("-Dsuite.level=MULTIPLE"),
                OpenMpiMessageCases.class,
                OpenMpiCollectiveCases.class,
                MpjCases.class);
    }

    @Test
    void manyThreads() {
        run(
                3,
                job -> job.options("-Dsuite.level=MULTIPLE"),
                ThreadCases.class,
                MatchingCases.class,
                NonblockingCases.class);
    }

    @Test
    void progressThread() {
        run(
                2,
                job -> job.env("JMPI_PROGRESS_THREAD", "1"),
                ProgressCases.class,
                NonblockingCases.class,
                WindowCases.class,
                FileCases.class,
                FileViewCases.class);
    }

    @Test
    void threadsThatWaitInVainAreTold() {
        assertThat(configure(start(2, ThreadedLeaver.class))
                        .options("-Dsuite.level=MULTIPLE")
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactly(ThreadedLeaver.DONE);
    }

    /** The k-th setting forces the k-th algorithm of each collective, so that few jobs cover them all. */
    static Stream<String> algorithmSettings() {
        int most = Stream.of(Collective.values())
                .mapToInt(collective -> SelectionTable.algorithmsOf(collective).size())
                .max()
                .orElseThrow();
        return IntStream.range(0, most)
                .mapToObj(k -> Stream.of(Collective.values())
                        .map(collective -> {
                            List<String> names = List.copyOf(
                                    SelectionTable.algorithmsOf(collective).keySet());
                            return collective.label() + "=" + names.get(k % names.size());
                        })
                        .collect(Collectors.joining(",")));
    }

    @ParameterizedTest
    @MethodSource("algorithmSettings")
    void everyAlgorithm(String setting) {
        run(7, job -> job.env("JMPI_ALGORITHMS", setting), CollectiveCases.class, GroupSizeCases.class);
    }

    @Test
    void smallSharedHeap() {
        run(3, job -> job.env("JMPI_MAX_SHARED", SmallHeapCases.LIMIT), SmallHeapCases.class, MatchingCases.class);
    }

    @Test
    void largeVolumesInLittleMemory() {
        run(3, job -> job.options(heapFlag(3, 32)).env("JMPI_MAX_SHARED", "4g"), VolumeCases.class);
    }

    @Test
    void noGarbageInTheSteadyState() {
        run(2, job -> {}, GarbageCases.class);
    }

    @Test
    void callsAfterAPeerExitsOrAfterCloseAreRefused() {
        assertThat(configure(start(2, EarlyLeaver.class)).run().assertSuccess().lines())
                .containsExactly(EarlyLeaver.DONE, EarlyLeaver.DONE);
    }

    /** Runs the groups in one job, and checks that each of their cases ran. */
    final JobResult run(int ranks, Consumer<Job> adjust, Class<?>... groups) {
        Job job = configure(jobOf(ranks, groups));
        adjust.accept(job);
        return assertRan(job.run(), ranks, groups);
    }

    /** Returns the option that gives each rank so many MiB of Java heap. */
    String heapFlag(int ranks, int mebibytes) {
        return "-Xmx" + mebibytes + "m";
    }

    final Job jobOf(int ranks, Class<?>... groups) {
        return jobOf(this::start, ranks, groups);
    }

    interface Starter {
        Job start(int ranks, Class<?> program, String... arguments);
    }

    static Job jobOf(Starter starter, int ranks, Class<?>... groups) {
        String[] arguments = Stream.concat(
                        Stream.of(Long.toString(SEED)), Stream.of(groups).map(Class::getName))
                .toArray(String[]::new);
        Job job = starter.start(ranks, Cases.class, arguments).deadline(Duration.ofMinutes(4));
        // In a job this short, each rank's optimising compiler costs as much as its cases do. Races need its
        // reordering.
        boolean isOptimised = ranks == OPTIMISED_RANKS || Stream.of(groups).anyMatch(ALWAYS_OPTIMISED::contains);
        return isOptimised ? job : job.options("-XX:TieredStopAtLevel=1");
    }

    static JobResult assertRan(JobResult result, int ranks, Class<?>... groups) {
        List<String> names = Stream.of(groups)
                .flatMap(group -> Cases.casesOf(group, ranks).stream())
                .map(Cases::nameOf)
                .toList();
        assertThat(result.assertSuccess().lines()).isNotEmpty().isEqualTo(names);
        return result;
    }
}
