package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.same;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Op;

/** Every operation on every type, and the scalar calls. */
final class OperationCases extends Cases {
    private static final List<Reduction> ALL = Stream.concat(Reduction.PREDEFINED.stream(), Reduction.ORDERED.stream())
            .toList();

    @Case
    void allReduceWithEveryOperation() {
        for (Reduction reduction : ALL) {
            for (int count : new int[] {3, 1031}) {
                Trial.run(
                        this,
                        comm,
                        new Trial.Spec(
                                Trial.Form.ALLREDUCE,
                                reduction,
                                count,
                                0,
                                common.nextBoolean(),
                                Kind.holding(reduction.type()),
                                common.nextLong()));
            }
        }
    }

    @Case(maxRanks = 1)
    void reduceLocalWithEveryOperationAndKind() {
        for (Reduction reduction : ALL) {
            List<Kind> kinds = Kind.holding(reduction.type());
            for (Kind kind : kinds) {
                int count = Data.oneOf(List.of(0, 1, 67, 5003), common);
                List<byte[]> operands =
                        List.of(reduction.input(count, common.nextLong()), reduction.input(count, common.nextLong()));
                Sample in = sample(Data.oneOf(kinds, common), reduction.type(), operands.get(0), 1);
                Sample inOut = sample(kind, reduction.type(), operands.get(1), common.nextInt(3));
                mpi.reduceLocal(in.buf, inOut.buf, reduction.op());
                in.expect(operands.get(0));
                inOut.expect(reduction.fold(2, operands::get));
            }
            closeSamples();
        }
    }

    @Case
    void scalarBcast() {
        for (int root = 0; root < size; root++) {
            same(comm.bcast(rank == root, root), true);
            same(comm.bcast(-rank, root), -root);
            same(comm.bcast(Long.MIN_VALUE + rank, root), Long.MIN_VALUE + root);
            same((Object) comm.bcast(rank - 0.5f, root), root - 0.5f);
            same((Object) comm.bcast(rank - 0.1, root), root - 0.1);
        }
    }

    @Case
    void scalarAllReduce() {
        same(comm.allReduce(rank == size - 1, Op.LOR), true);
        same(comm.allReduce(rank != size - 1, Op.LAND), false);
        same(comm.allReduce(-rank, Op.MIN), 1 - size);
        same(comm.allReduce(1L << (40 + rank), Op.BOR), ((1L << size) - 1) << 40);
        same((Object) comm.allReduce(0.5f, Op.SUM), size * 0.5f);
        same((Object) comm.allReduce(2.0, Op.PROD), Math.scalb(1.0, size));
        same(comm.allReduce(rank, Op.ofInts((left, right) -> right)), size - 1);
    }

    @Case
    void minAndMaxFollowJavaForNanAndSignedZero() {
        for (int count : new int[] {1, 1000}) {
            double[] values = new double[count];
            Arrays.fill(values, rank == size - 1 ? Double.NaN : rank);
            comm.allReduce(Buf.of(values), Op.MAX);
            check(Arrays.stream(values).allMatch(Double::isNaN), "NaN wins");
            Arrays.fill(values, rank == size - 1 ? -0.0 : 0.0);
            comm.allReduce(Buf.of(values), Op.MIN);
            check(Arrays.stream(values).allMatch(value -> Double.compare(value, -0.0) == 0), "-0.0 is below 0.0");
        }
    }

    @Case
    void singleValuesAreReducedScannedAndGathered() {
        int root = size - 1;
        int below = rank * (rank + 1) / 2;
        same(comm.reduce(rank + 1, Op.SUM, root).orElse(-1), rank == root ? below + size : -1);
        same(comm.reduce(1L << 40, Op.SUM, root).orElse(-1), rank == root ? (long) size << 40 : -1);
        same(comm.reduce(rank + 0.5, Op.MIN, root).orElse(-1), rank == root ? 0.5 : -1);
        same(
                new long[] {comm.scan(rank + 1, Op.SUM), comm.scan(-1L - rank, Op.MIN), (long) comm.scan(2.0, Op.PROD)},
                new long[] {below + rank + 1, -1 - rank, 2L << rank});
        same(comm.exScan(rank + 1, Op.SUM), below);
        same(comm.exScan((long) rank, Op.MAX), rank == 0 ? Long.MIN_VALUE : rank - 1);
        same(comm.exScan(2.0, Op.PROD), (double) (1 << rank));
        same(comm.exScan(2f, Op.PROD), (float) (1 << rank));
        same(comm.exScan((float) rank, Op.MIN), rank == 0 ? Float.POSITIVE_INFINITY : 0f);
        same(comm.exScan(rank == 0, Op.LAND), rank <= 1);
        same(comm.scan(0.5f, Op.SUM), (rank + 1) / 2f);
        same(comm.scan(rank == 1, Op.LOR), rank >= 1);
        same(comm.reduce(0.5f, Op.SUM, 0), rank == 0 ? Optional.of(size / 2f) : Optional.empty());
        same(comm.reduce(rank == 0, Op.LXOR, 0), rank == 0 ? Optional.of(true) : Optional.empty());
        same(comm.allGather(rank / 2f)[size - 1], (size - 1) / 2f);
        same(comm.allGather(rank == 0)[size - 1], size == 1);
        float[] halves = comm.gather(rank / 2f, 0);
        boolean[] lasts = comm.gather(rank == size - 1, 0);
        check(
                rank == 0 ? halves[size - 1] == (size - 1) / 2f && lasts[size - 1] : halves.length + lasts.length == 0,
                "only the root gathers");
        same(comm.allGather(rank), IntStream.range(0, size).toArray());
        same(comm.allGather((long) rank), LongStream.range(0, size).toArray());
        same(
                comm.allGather((double) rank),
                IntStream.range(0, size).asDoubleStream().toArray());
        IntStream ranks = IntStream.range(0, rank == root ? size : 0);
        same(comm.gather(rank, root), ranks.toArray());
        same(
                comm.gather(7L, root),
                LongStream.range(0, rank == root ? size : 0).map(i -> 7).toArray());
        same(comm.gather(0.0, root), new double[rank == root ? size : 0]);
    }
}
