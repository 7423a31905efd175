package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.same;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import jmpi.Buf;
import jmpi.Collectives;
import jmpi.Comm;
import jmpi.Op;
import jmpi.Request;
import jmpi.Type;
import jmpi.Window;

/**
 * A random program of messages, collectives and window epochs, many of them under way at once. All ranks draw the same
 * steps, and each draws its own kinds of buffer and order of waits. Any rank can work out what another sends.
 */
final class ModelCases extends Cases {
    private static final int STEPS = 250;
    private static final int MAX_PENDING = 12;

    /** The lengths at which a packet, a board or a transfer changes its protocol. */
    private static final List<Integer> THRESHOLD_BYTES =
            List.of(4, 232, 1024, 2048, 4096, 8192, 16_384, 32_768, 65_536, 262_144);

    private static final List<Kind> KINDS = List.of(Kind.values());

    private final List<Runnable> lateReceives = new ArrayList<>();
    private final List<Request> requests = new ArrayList<>();
    private final List<Runnable> checks = new ArrayList<>();
    private SplittableRandom own;
    private int step;

    @Case
    void randomProgram() {
        own = new SplittableRandom(common.nextLong() + rank);
        try (Comm reversed = comm.split(0, -rank);
                Comm half = comm.split(rank % 2, 0)) {
            for (step = 0; step < STEPS; step++) {
                Comm ranks = Data.oneOf(List.of(comm, reversed, half), common);
                // Groups of different sizes draw different amounts.
                SplittableRandom shared = new SplittableRandom(common.nextLong());
                int count = Data.oneOf(THRESHOLD_BYTES, common) / Integer.BYTES + common.nextInt(-1, 2);
                switch (common.nextInt(10)) {
                    case 0, 1, 2 -> messages(ranks, count, shared);
                    case 3 -> shift(ranks, count, shared);
                    case 4, 5, 6 -> movement(ranks, count, shared);
                    case 7, 8 -> reduction(ranks, count, shared);
                    default -> epoch(ranks, count, shared);
                }
                if (common.nextInt(MAX_PENDING) == 0) {
                    settle();
                }
            }
            settle();
        }
    }

    /** A pair's messages share a tag, so the short must not overtake the long. */
    private void messages(Comm ranks, int count, SplittableRandom shared) {
        int tag = step;
        for (int pair = 0; pair < ranks.size(); pair++) {
            int source = shared.nextInt(ranks.size());
            int dest = shared.nextInt(ranks.size());
            int length = shared.nextBoolean() ? count : shared.nextInt(4);
            int[] values = valuesOf(pair, length);
            if (ranks.rank() == source) {
                send(ranks, holding(values).buf, dest);
            }
            if (ranks.rank() == dest) {
                Buf in = expecting(values);
                lateReceives.add(() -> requests.add(ranks.irecv(in, source, tag)));
                if (own.nextBoolean()) {
                    postReceives();
                }
            }
        }
    }

    private void send(Comm ranks, Buf out, int dest) {
        switch (own.nextInt(4)) {
            case 0 -> requests.add(ranks.issend(out, dest, step));
            case 1 -> ranks.bsend(out, dest, step);
            case 2 -> requests.add(ranks.sendInit(out, dest, step).start());
            default -> requests.add(ranks.isend(out, dest, step));
        }
    }

    private void shift(Comm ranks, int count, SplittableRandom shared) {
        int distance = shared.nextInt(ranks.size());
        int dest = (ranks.rank() + distance) % ranks.size();
        int source = Math.floorMod(ranks.rank() - distance, ranks.size());
        Buf out = holding(valuesOf(ranks.rank(), count)).buf;
        Buf in = expecting(valuesOf(source, count));
        if (own.nextBoolean()) {
            same(ranks.sendRecv(out, dest, step, in, Comm.ANY_SOURCE, step), source, step, count);
        } else {
            requests.add(ranks.isend(out, dest, step));
            same(ranks.mprobe(source, step).recv(in), source, step, count);
        }
    }

    private void movement(Comm ranks, int count, SplittableRandom shared) {
        int self = ranks.rank();
        int root = shared.nextInt(ranks.size());
        int[] all = blocks(ranks, member -> valuesOf(member, count));
        Collectives<Request> later = shared.nextBoolean() ? ranks.nonblocking() : null;
        switch (shared.nextInt(5)) {
            case 0 -> {
                Buf data = self == root ? holding(all).buf : expecting(all);
                call(later, () -> ranks.bcast(data, root), () -> later.bcast(data, root));
            }
            case 1 -> {
                Buf out = holding(valuesOf(self, count)).buf;
                Buf in = self == root ? expecting(all) : null;
                call(later, () -> ranks.gather(out, in, root), () -> later.gather(out, in, root));
            }
            case 2 -> {
                Buf out = self == root ? holding(all).buf : null;
                Buf in = expecting(valuesOf(self, count));
                call(later, () -> ranks.scatter(out, in, root), () -> later.scatter(out, in, root));
            }
            case 3 -> {
                Buf out = holding(valuesOf(self, count)).buf;
                Buf in = expecting(all);
                call(later, () -> ranks.allGather(out, in), () -> later.allGather(out, in));
            }
            default -> {
                Buf out = holding(blocks(ranks, member -> valuesOf(self * size + member, count))).buf;
                Buf in = expecting(blocks(ranks, member -> valuesOf(member * size + self, count)));
                call(later, () -> ranks.allToAll(out, in), () -> later.allToAll(out, in));
            }
        }
    }

    private void reduction(Comm ranks, int count, SplittableRandom shared) {
        int root = shared.nextInt(ranks.size());
        Op sum = shared.nextBoolean() ? Op.SUM : Op.ofInts(Integer::sum);
        Buf out = holding(valuesOf(ranks.rank(), count)).buf;
        Collectives<Request> later = shared.nextBoolean() ? ranks.nonblocking() : null;
        switch (shared.nextInt(3)) {
            case 0 -> {
                Buf in = ranks.rank() == root ? expecting(sumOfFirst(ranks.size(), count)) : null;
                call(later, () -> ranks.reduce(out, in, sum, root), () -> later.reduce(out, in, sum, root));
            }
            case 1 -> {
                Buf in = expecting(sumOfFirst(ranks.rank() + 1, count));
                call(later, () -> ranks.scan(out, in, sum), () -> later.scan(out, in, sum));
            }
            default -> {
                Buf in = expecting(sumOfFirst(ranks.size(), count));
                call(later, () -> ranks.allReduce(out, in, sum), () -> later.allReduce(out, in, sum));
            }
        }
    }

    /** Each rank puts to one rank and adds to rank 0. Then it gets from another, and gets the sum. */
    private void epoch(Comm ranks, int count, SplittableRandom shared) {
        int target = (ranks.rank() + 1) % ranks.size();
        Buf out = holding(valuesOf(ranks.rank(), count)).buf;
        try (Window window = shared.nextBoolean()
                ? ranks.allocateWindow(Type.INT, 2L * count)
                : ranks.createWindow(Buf.of(new int[2 * count]))) {
            window.fence();
            window.put(out, target, 0);
            window.accumulate(out, 0, count, Op.SUM);
            window.fence();
            window.lockAll();
            window.get(expecting(valuesOf(ranks.rank(), count)), target, 0);
            window.get(expecting(sumOfFirst(ranks.size(), count)), 0, count);
            window.unlockAll();
            ranks.barrier();
        }
    }

    private void call(Collectives<Request> later, Runnable blocking, Supplier<Request> nonblocking) {
        if (later == null) {
            blocking.run();
        } else {
            requests.add(nonblocking.get());
        }
    }

    private void postReceives() {
        lateReceives.forEach(Runnable::run);
        lateReceives.clear();
    }

    private void settle() {
        postReceives();
        Collections.shuffle(requests, own);
        if (own.nextBoolean()) {
            requests.forEach(_ -> Request.waitAny(requests));
        }
        Request.waitAll(requests);
        requests.clear();
        checks.forEach(Runnable::run);
        checks.clear();
        closeSamples();
    }

    private Sample holding(int[] values) {
        return sample(Data.oneOf(KINDS, own), Type.INT, bytesOf(values), 1);
    }

    private Buf expecting(int[] values) {
        Sample sample = holding(new int[values.length]);
        checks.add(() -> sample.expect(bytesOf(values)));
        return sample.buf;
    }

    private int[] valuesOf(int owner, int count) {
        int[] values = new int[count];
        int first = new SplittableRandom(step * 1000L + owner).nextInt();
        Arrays.setAll(values, i -> first + i * (owner + 1));
        return values;
    }

    private int[] sumOfFirst(int members, int count) {
        int[] sum = new int[count];
        for (int member = 0; member < members; member++) {
            int[] values = valuesOf(member, count);
            Arrays.setAll(sum, i -> sum[i] + values[i]);
        }
        return sum;
    }

    private static int[] blocks(Comm ranks, IntFunction<int[]> blockOf) {
        return IntStream.range(0, ranks.size())
                .mapToObj(blockOf)
                .flatMapToInt(Arrays::stream)
                .toArray();
    }

    private static byte[] bytesOf(int[] values) {
        return MemorySegment.ofArray(values).toArray(ValueLayout.JAVA_BYTE);
    }
}
