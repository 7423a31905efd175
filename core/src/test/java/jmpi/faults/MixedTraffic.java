package jmpi.faults;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.Op;
import jmpi.Request;
import jmpi.SharedBuf;
import jmpi.ThreadLevel;
import jmpi.Type;
import jmpi.Window;

/**
 * Seeded rounds of every kind of call, which check their data and recover from deaths as a program would. The
 * simulation calls it, and the tests of real processes run this file by itself.
 */
public final class MixedTraffic {
    private static final int KINDS = 11;
    private static final int SPLIT = KINDS - 1;

    private final Mpi mpi;
    private final List<String> log = new ArrayList<>();
    private final int maxLengthBits;
    private Comm comm;
    private int[] worldRanks;
    private long stamp;
    private int count;

    private MixedTraffic(Mpi mpi, int maxLengthBits) {
        this.mpi = mpi;
        this.maxLengthBits = maxLengthBits;
        use(mpi.world());
    }

    /**
     * Takes a seed and a number of deaths, and prints what each survivor has agreed on. A third argument leaves the
     * killing to others.
     */
    public static void main(String[] args) throws IOException {
        long seed = Long.parseLong(args[0]);
        int deaths = Integer.parseInt(args[1]);
        try (Mpi mpi = Mpi.init(seed % 4 == 3 ? ThreadLevel.MULTIPLE : ThreadLevel.FUNNELED)) {
            Random random = new Random(seed * 7919);
            long delayMs = random.nextInt(1500);
            for (int victim : victims(random, mpi.world().size(), deaths)) {
                if (victim == mpi.world().rank() && args.length == 2) {
                    new ProcessBuilder("sh", "-c", "sleep " + delayMs + "e-3; kill -9 $PPID").start();
                }
                delayMs += random.nextInt(1 << random.nextInt(10));
            }
            System.out.println("running");
            List<String> agreed = run(mpi, seed, deaths, 16);
            System.out.println(agreed.hashCode() + " " + agreed.getLast());
        }
    }

    public static List<Integer> victims(Random random, int ranks, int deaths) {
        List<Integer> all = new ArrayList<>(IntStream.range(0, ranks).boxed().toList());
        // A coordinator's death is the hard case, so low ranks go first half of the time.
        if (random.nextBoolean()) {
            Collections.shuffle(all, random);
        }
        return all.subList(0, deaths);
    }

    /**
     * Goes on until so many ranks have died and a few rounds have succeeded without them. Returns all that was agreed.
     */
    public static List<String> run(Mpi mpi, long seed, int deaths, int maxLengthBits) {
        MixedTraffic traffic = new MixedTraffic(mpi, maxLengthBits);
        Random seeds = new Random(seed);
        for (int calmRounds = 0; calmRounds < 3; ) {
            boolean isLastGroup = traffic.comm.size() == mpi.world().size() - deaths;
            boolean hasSucceeded = traffic.round(new Random(seeds.nextLong()));
            check(hasSucceeded || !isLastGroup, "a round failed with nobody dead");
            calmRounds += isLastGroup ? 1 : 0;
        }
        traffic.log.add("survivors " + Arrays.toString(traffic.worldRanks));
        return traffic.log;
    }

    private void use(Comm next) {
        comm = next;
        worldRanks = next.group()
                .translate(
                        IntStream.range(0, next.size()).toArray(), mpi.world().group());
    }

    private boolean round(Random random) {
        int firstKind = random.nextInt(KINDS);
        // A split agrees, which no rank may skip by failing earlier in the round.
        int calls = firstKind == SPLIT ? 1 : 1 + random.nextInt(3);
        boolean mayStrandOthers = calls > 1 || random.nextBoolean();
        boolean isFine = true;
        try {
            for (int call = 0; call < calls; call++) {
                int kind = call == 0 ? firstKind : random.nextInt(SPLIT);
                mayStrandOthers |= kind == 0;
                call(kind, new Random(random.nextLong()));
            }
        } catch (MpiException e) {
            checkCause(e);
            isFine = false;
            if (mayStrandOthers) {
                comm.revoke();
            }
        }
        boolean areAllFine = comm.agree(isFine);
        check(isFine || !areAllFine, "the agreement ignored this rank");
        log.add(areAllFine ? "fine" : "failed");
        if (!areAllFine) {
            List<Integer> known =
                    comm.failedRanks().stream().map(rank -> worldRanks[rank]).toList();
            try (Comm old = comm) {
                use(old.shrink());
            }
            check(
                    IntStream.of(worldRanks).noneMatch(known::contains),
                    "a rank that was known to be dead is still there");
            log.add(Arrays.toString(worldRanks));
        }
        return areAllFine;
    }

    private void checkCause(MpiException e) {
        boolean namesTheDead = e.reason() == MpiException.Reason.PROCESS_FAILED
                && !e.worldRanks().isEmpty()
                && mpi.world().failedRanks().containsAll(e.worldRanks());
        if (!namesTheDead && e.reason() != MpiException.Reason.REVOKED) {
            throw e;
        }
    }

    private void call(int kind, Random random) {
        stamp = random.nextInt();
        count = 1 + random.nextInt(1 << random.nextInt(maxLengthBits + 1));
        int root = random.nextInt(comm.size());
        long room = (long) count * (kind == 4 ? comm.size() : 1);
        Random own = new Random(stamp + comm.rank());
        Buf send = buffer(own, room);
        Buf recv = buffer(own, room);
        try {
            Buf.of(LongStream.range(0, room).map(i -> value(comm.rank(), i)).toArray())
                    .copyTo(send);
            switch (kind) {
                case 0 -> gatherByWildcards(send, recv, root);
                case 1, 2 -> shift(send, recv, root, kind == 2);
                case 3 -> {
                    comm.bcast(send, root);
                    expect(send, i -> value(root, i));
                }
                case 4 -> {
                    comm.allToAll(send, recv);
                    expect(recv, i -> value((int) (i / count), (long) comm.rank() * count + i % count));
                }
                case 5, 6, 7 -> sum(send, recv, kind);
                case SPLIT -> split();
                default -> useWindow(send, recv, root);
            }
        } finally {
            Stream.of(send, recv).filter(SharedBuf.class::isInstance).forEach(shared -> ((SharedBuf) shared).close());
        }
    }

    private Buf buffer(Random own, long longs) {
        return switch (own.nextInt(4)) {
            case 0 -> Buf.of(new long[(int) longs]);
            case 1 ->
                Buf.of(ByteBuffer.allocateDirect((int) longs * Long.BYTES)
                        .order(ByteOrder.nativeOrder())
                        .asLongBuffer());
            default -> mpi.allocate(Type.LONG, longs);
        };
    }

    private void gatherByWildcards(Buf send, Buf recv, int root) {
        if (comm.rank() != root) {
            comm.ssend(send, root, tag());
        }
        for (int left = comm.size() - 1; left > 0 && comm.rank() == root; left--) {
            int source = comm.recv(recv, Comm.ANY_SOURCE, tag()).source();
            expect(recv, i -> value(source, i));
        }
    }

    private void shift(Buf send, Buf recv, int distance, boolean isBlocking) {
        int dest = (comm.rank() + distance) % comm.size();
        int source = (comm.rank() - distance + comm.size()) % comm.size();
        if (isBlocking) {
            comm.sendRecv(send, dest, tag(), recv, source, tag());
        } else {
            Request.waitAll(comm.irecv(recv, source, tag()), comm.isend(send, dest, tag()));
        }
        expect(recv, i -> value(source, i));
    }

    private void sum(Buf send, Buf recv, int kind) {
        if (kind == 5) {
            comm.allReduce(send, recv, Op.SUM);
        } else {
            Request request;
            try (Comm copy = kind == 6 ? null : comm.dup()) {
                request = (copy == null ? comm : copy).nonblocking().allReduce(send, recv, Op.SUM);
            }
            request.waitFor();
        }
        long first = IntStream.range(0, comm.size())
                .mapToLong(rank -> value(rank, 0))
                .sum();
        expect(recv, i -> first + i * comm.size());
    }

    /** Making a half may fail on only some of its ranks, so all agree before they use it. */
    private void split() {
        Comm half = null;
        try {
            half = comm.split(comm.rank() % 2, 0);
        } catch (MpiException e) {
            checkCause(e);
        }
        try (Comm made = half) {
            if (comm.agree(made != null)) {
                check(
                        made.allReduce(1, Op.SUM) == (comm.size() + 1 - comm.rank() % 2) / 2,
                        "a half has the wrong size");
            }
        }
    }

    /** Every rank adds to the root's part under its lock, and then reads the sum. */
    private void useWindow(Buf send, Buf recv, int root) {
        try (Window window = comm.allocateWindow(Type.LONG, count)) {
            window.lock(root);
            if (stamp % 2 == 0) {
                window.accumulate(send, root, 0, Op.SUM);
            } else {
                window.get(recv, root, 0);
                window.flush(root);
                mpi.reduceLocal(send, recv, Op.SUM);
                window.put(recv, root, 0);
            }
            window.unlock(root);
            window.fence();
            window.get(recv, root, 0);
            window.fence();
        }
        long first = IntStream.range(0, comm.size())
                .mapToLong(rank -> value(rank, 0))
                .sum();
        expect(recv, i -> first + i * comm.size());
    }

    private int tag() {
        return (int) stamp & Integer.MAX_VALUE;
    }

    private long value(int rank, long index) {
        return stamp * (worldRanks[rank] + 1) + index;
    }

    private static void expect(Buf buffer, LongUnaryOperator expected) {
        long[] found = new long[(int) buffer.count()];
        buffer.copyTo(Buf.of(found));
        for (int i = 0; i < found.length; i++) {
            check(found[i] == expected.applyAsLong(i), "wrong data");
        }
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }
}
