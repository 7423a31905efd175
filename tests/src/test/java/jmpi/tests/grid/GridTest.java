package jmpi.tests.grid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import jmpi.Blocks;
import jmpi.Mpi;
import jmpi.grid.ByteField;
import jmpi.grid.Complex;
import jmpi.grid.ComplexField;
import jmpi.grid.DoubleField;
import jmpi.grid.Grid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What needs no transport of its own: errors, and the corners of the arithmetic. */
@Timeout(60)
class GridTest {
    @Test
    void sumsAreExactAtTheEndsOfTheRange() {
        double max = Double.MAX_VALUE;
        double inf = Double.POSITIVE_INFINITY;
        Mpi.run(3, mpi -> {
            assertThat(fieldOf(mpi, max, max, -max).sum()).isEqualTo(max);
            assertThat(fieldOf(mpi, -max, -max).sum()).isEqualTo(-inf);
            assertThat(fieldOf(mpi, Double.MIN_VALUE, 1e300, Double.MIN_VALUE, -1e300)
                            .sum())
                    .isEqualTo(2 * Double.MIN_VALUE);
            assertThat(fieldOf(mpi, 1, 0x1p-53).sum()).isEqualTo(1);
            assertThat(fieldOf(mpi, 1, 0x1p-53, 0x1p-900).sum()).isEqualTo(Math.nextUp(1.0));
            assertThat(fieldOf(mpi, inf, 1).sum()).isEqualTo(inf);
            assertThat(fieldOf(mpi, inf, -inf).sum()).isNaN();
            assertThat(fieldOf(mpi, 1, Double.NaN).max()).isNaN();
            assertThat(fieldOf(mpi).sum()).isZero();
            assertThat(fieldOf(mpi, 0x3p1000, 0x4p1000).norm()).isEqualTo(0x5p1000);
            assertThat(fieldOf(mpi, 0x3p-1000, 0x4p-1000).norm()).isEqualTo(0x5p-1000);
        });
    }

    @Test
    void wholeAndComplexNumbersAreReducedToo() {
        Mpi.run(5, mpi -> {
            Grid grid = Grid.of(mpi.world(), 3, 4);
            ByteField bytes = grid.ghosts(1).bytes();
            ComplexField a = grid.complexes();
            ComplexField b = grid.ghosts(2).complexes();
            bytes.forEachCell((x, _) -> {
                bytes.set(x, (byte) (100 + x[0] - x[1]));
                a.set(x, 1, 2);
                b.set(x, 3, -1);
            });
            assertThat(List.of(bytes.sum(), bytes.min(), bytes.max(), bytes.dot(bytes)))
                    .containsExactly(1194L, 97L, 102L, 118_826L);
            assertThat(List.of(a.sum(), a.dot(b))).containsExactly(new Complex(12, 24), new Complex(12, -84));
            assertThat(a.norm()).isEqualTo(Math.sqrt(60));
        });
    }

    @Test
    void theLongestAxesAreCut() {
        Mpi.run(12, mpi -> {
            Grid grid = Grid.of(mpi.world(), 4, 600, 200);
            assertThat(IntStream.range(0, 3).mapToLong(axis -> grid.end(axis) - grid.start(axis)))
                    .containsExactly(4L, 100L, 100L);
            assertThat(grid.owner(grid.start(0), grid.start(1), grid.end(2) - 1))
                    .isEqualTo(mpi.world().rank());
            assertThat(grid.parts(4, 0, 1).end(0) - grid.parts(4, 0, 1).start(0))
                    .isEqualTo(1);
        });
    }

    @Test
    void mistakesAreNamed() {
        Mpi.run(2, mpi -> {
            Grid grid = Grid.of(mpi.world(), 8, 4).ghosts(1);
            DoubleField u = grid.doubles();
            Grid reversed = grid.on(mpi.world().split(0, -mpi.world().rank()));
            Map<String, Runnable> mistakes = new LinkedHashMap<>();
            mistakes.put("index 5 on axis 1 is not on rank", () -> u.get(grid.start(0), 5));
            mistakes.put("takes 2 indices, not 3", () -> u.set(0, 0, 0, 1.0));
            mistakes.put("component 3 is not among the 3", () -> grid.ints(3).get(grid.start(0), 0, 3));
            mistakes.put("periodic got 3 values", () -> grid.periodic(true, true, true));
            mistakes.put("2 ranks cannot form the parts [3, 0]", () -> grid.parts(3, 0));
            mistakes.put("do not add up to the axis's 8", () -> grid.split(Blocks.of(1, 2), Blocks.of(4)));
            mistakes.put("no negative length", () -> Grid.of(mpi.world(), -1));
            mistakes.put(
                    "do not fit one Java array",
                    () -> Grid.of(mpi.world(), 1 << 20, 1 << 20).bytes());
            mistakes.put(
                    "of (8, 4) to a DoubleField of (4, 8)",
                    () -> u.copyTo(Grid.of(mpi.world(), 4, 8).doubles()));
            mistakes.put("be split alike", () -> u.dot(grid.pencils(0).doubles()));
            mistakes.put("one shape and communicator", () -> u.dot(reversed.doubles()));
            mistakes.put("no exchange has been started", u.ghosts()::finish);
            mistakes.forEach((message, call) -> assertThatThrownBy(call::run).hasMessageContaining(message));
        });
    }

    @Test
    void aCopyAmongRanksThatOwnTheSameCellsIsRefused() {
        Mpi.run(4, mpi -> {
            int rank = mpi.world().rank();
            DoubleField onRow = Grid.of(mpi.world().split(rank / 2, rank), 8).doubles();
            DoubleField onColumn = Grid.of(mpi.world().split(rank % 2, rank), 8).doubles();
            assertThatThrownBy(() -> onRow.copyTo(onColumn)).hasMessageContaining("own the same cell");
        });
    }

    private static DoubleField fieldOf(Mpi mpi, double... values) {
        DoubleField field = Grid.of(mpi.world(), values.length).doubles();
        field.forEachCell((x, _) -> field.set(x, values[(int) x[0]]));
        return field;
    }
}
