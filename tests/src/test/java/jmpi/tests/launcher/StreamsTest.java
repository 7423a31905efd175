package jmpi.tests.launcher;

import static jmpi.tests.launcher.Programs.assertPrints;
import static jmpi.tests.launcher.Programs.report;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import org.junit.jupiter.api.Test;

/** The ranks' standard input and output. */
class StreamsTest {
    private static final int RANKS = 4;

    @Test
    void onlyRankZeroReadsInput() {
        assertPrints(report("stdin").stdin("one\ntwo\n"), "0 [one, two]", "1 []");
    }

    @Test
    void tagsEveryLineOnItsOwnStream() {
        JobResult result = Job.jmpirun("--tag-output", "-np", "2", "sh", "-c", "printf 'a\\nb'; echo c >&2")
                .run();
        assertThat(result.assertSuccess().lines()).containsExactlyInAnyOrder("[0] a", "[0] b", "[1] a", "[1] b");
        assertThat(result.stderr().lines()).containsExactlyInAnyOrder("[0] c", "[1] c");
    }

    @Test
    void linesArriveWholeAndInEachRanksOrder() {
        JobResult result = Job.of(RANKS, Chatter.class).run().assertSuccess();
        for (String output : List.of(result.stdout(), result.stderr())) {
            assertThat(output).hasLineCount(RANKS * Chatter.LINES);
            for (int rank = 0; rank < RANKS; rank++) {
                String prefix = rank + ":";
                assertThat(output.lines().filter(line -> line.startsWith(prefix)))
                        .isEqualTo(linesOf(rank));
            }
        }
    }

    @Test
    void linesStayWholeWhenBothStreamsShareAPipe() {
        JobResult result = Job.of(2, Chatter.class)
                .under("sh", "-c", "exec \"$@\" 2>&1", "sh")
                .run();
        List<String> expected = IntStream.of(0, 0, 1, 1)
                .boxed()
                .flatMap(rank -> linesOf(rank).stream())
                .sorted()
                .toList();
        assertThat(result.assertSuccess().lines().stream().sorted()).isEqualTo(expected);
    }

    @Test
    void aReaderThatLeavesEndsTheJob() {
        JobResult result = Job.jmpirun("-np", "2", "yes")
                .under("sh", "-c", "\"$@\" | head -n 1", "sh")
                .run();
        assertThat(result.lines()).containsExactly("y");
        assertThat(result.stderr()).containsOnlyOnce("cannot write to standard output");
    }

    private static List<String> linesOf(int rank) {
        return IntStream.range(0, Chatter.LINES)
                .mapToObj(index -> Chatter.line(rank, index))
                .toList();
    }
}
