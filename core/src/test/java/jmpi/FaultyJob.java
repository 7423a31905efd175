package jmpi;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletionException;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import jmpi.faults.Faults;
import jmpi.internal.engine.progress.ThreadMode;
import jmpi.internal.startup.diagnosis.StallReporter;
import jmpi.internal.startup.runtime.RankRuntime;
import jmpi.internal.startup.settings.Settings;
import jmpi.simulation.Cluster;
import jmpi.simulation.Costs;

/**
 * A program that catches everything and goes on. An error says that a call did nothing, so it makes that call again.
 * After an exception it spoils its send buffer and takes the next step. Steps share a tag, so a repeated message shows.
 */
public final class FaultyJob implements IntFunction<String> {
    private static final int RANKS = 4;
    private static final int LONG = 20_000;
    private static final int OPERATION = Faults.register(Faults.Kind.CALLBACK, "operation");
    private static final int ENCODE = Faults.register(Faults.Kind.CALLBACK, "encode");
    private static final int DECODE = Faults.register(Faults.Kind.CALLBACK, "decode");
    private static final int COMBINE = Faults.register(Faults.Kind.CALLBACK, "combine");
    private static final int ON_DUP = Faults.register(Faults.Kind.CALLBACK, "onDup");

    private static final Op SUM = Op.ofInts((left, right) -> passing(OPERATION, left + right));
    private static final Codec<Integer> CODEC = new Codec<>() {
        @Override
        public void encode(Integer value, OutputStream out) throws IOException {
            new DataOutputStream(out).writeInt(passing(ENCODE, value));
        }

        @Override
        public Integer decode(InputStream in) throws IOException {
            return passing(DECODE, new DataInputStream(in).readInt());
        }
    };

    private String outcome;

    /** Returns how the job ended: untouched, retried, with errors, aborted, or wrong. */
    @Override
    public String apply(int victim) {
        outcome = "untouched";
        Cluster cluster = new Cluster(RANKS, rank -> rank / 2, Costs.MODEL, 1);
        cluster.allowTimeouts(20);
        Settings settings = new Settings(Map.of(), new Properties());
        try {
            try {
                cluster.run(1 << 20, 64, (launcher, transports) -> {
                    Mpi mpi = new Mpi(
                            new RankRuntime(
                                    launcher,
                                    transports,
                                    new StallReporter(launcher),
                                    settings,
                                    new ThreadMode(false, false, false)),
                            ThreadLevel.FUNNELED);
                    new Rank(mpi, launcher.rank() == victim).run();
                    mpi.close();
                });
            } finally {
                cluster.discardHeaps();
            }
        } catch (CompletionException | IOException e) {
            note(e.getCause() instanceof Cluster.JobAborted ? "aborted" : "wrong: " + e.getCause());
        }
        return outcome;
    }

    private void note(String news) {
        outcome = outcome.startsWith("wrong") ? outcome : news;
    }

    private static int passing(int site, int value) {
        Faults.pass(site);
        return value;
    }

    private final class Rank {
        private final Mpi mpi;
        private final Comm world;
        private final boolean isVictim;
        private final int rank;
        private final int next;
        private final int previous;
        private int step;
        private Buf out;
        private Buf in;
        private Request receiving;
        private Request sending;
        private Object result;

        Rank(Mpi mpi, boolean isVictim) {
            this.mpi = mpi;
            this.world = mpi.world();
            this.isVictim = isVictim;
            this.rank = world.rank();
            this.next = (rank + 1) % RANKS;
            this.previous = (rank + RANKS - 1) % RANKS;
        }

        void run() {
            for (boolean isAllocated : new boolean[] {false, true}) {
                for (int count : new int[] {2, LONG}) {
                    messages(count, isAllocated);
                }
            }
            objects();
            attempt(() -> world.setAttribute(
                    Attribute.create((_, value) -> Optional.of(passing(ON_DUP, (Integer) value)), (_, _) -> {}), 1));
            begin(2, false);
            if (attempt(() -> result = world.dup()) && attempt(() -> ((Comm) result).allReduce(out, in, Op.SUM))) {
                expectSum();
            }
            for (boolean isAllocated : new boolean[] {true, false}) {
                for (int count : new int[] {LONG, 4}) {
                    collectives(count, isAllocated);
                }
            }
        }

        private void messages(int count, boolean isAllocated) {
            begin(count, isAllocated);
            expectFrom(previous, attempt(() -> world.sendRecv(out, next, 0, in, previous, 0)));
            begin(count, isAllocated);
            expectFrom(
                    previous,
                    attempt(() -> sending = world.issend(out, next, 0))
                            && attempt(() -> receiving = world.irecv(in, Comm.ANY_SOURCE, 0))
                            && attempt(() -> Request.waitAny(sending, receiving))
                            && attempt(() -> Request.waitAll(sending, receiving)));
            begin(count, isAllocated);
            expectFrom(
                    previous,
                    attempt(() -> world.bsend(out, next, 0))
                            && attempt(() -> result = world.mprobe(previous, 0))
                            && attempt(() -> ((Message) result).recv(in)));
        }

        private void objects() {
            ObjectCalls<Integer> calls = world.objects(CODEC);
            begin(0, false);
            // Sent again after any failure, since its receiver would wait while the others do.
            attempt(() -> calls.send(valueOf(rank), next, step), true);
            expect(
                    attempt(() -> result = calls.recv(previous, step)),
                    new ObjectCalls.Received<>(valueOf(previous), previous, step));
            for (int round = 0; round < 2; round++) {
                begin(0, false);
                List<Integer> all =
                        IntStream.range(0, RANKS).mapToObj(this::valueOf).toList();
                expect(attempt(() -> result = calls.gather(valueOf(rank), 0)), rank == 0 ? all : List.of());
                expect(attempt(() -> result = calls.allGather(valueOf(rank))), all);
                expect(attempt(() -> result = calls.scatter(all, 3)), valueOf(rank));
                expect(attempt(() -> result = calls.allToAll(all)), Collections.nCopies(RANKS, valueOf(rank)));
                expect(
                        attempt(() -> result = calls.allReduce(valueOf(rank), (a, b) -> passing(COMBINE, a + b))),
                        sum());
            }
        }

        private void collectives(int count, boolean isAllocated) {
            begin(count, isAllocated);
            if (attempt(() -> world.allReduce(out, in, SUM))) {
                expectSum();
            }
            begin(count, isAllocated);
            if (attempt(() -> sending = world.nonblocking().allReduce(out, in, SUM))
                    && attempt(() -> sending.waitFor())) {
                expectSum();
            }
            begin(count, isAllocated);
            expectFrom(3, attempt(() -> world.bcast(rank == 3 ? out : in, 3)) && rank != 3);
            begin(count, isAllocated);
            if (attempt(() -> world.allToAll(out, in))) {
                expectEach(i -> valueOf(i / (count / RANKS)));
            }
        }

        private void begin(int count, boolean isAllocated) {
            step++;
            out = isAllocated ? mpi.allocate(Type.INT, count) : Buf.of(new int[count]);
            in = isAllocated ? mpi.allocate(Type.INT, count) : Buf.of(new int[count]);
            fillOut(valueOf(rank));
        }

        private boolean attempt(Runnable call) {
            return attempt(call, false);
        }

        private boolean attempt(Runnable call, boolean repeatsAlways) {
            try {
                Faults.expose(isVictim);
                call.run();
                return true;
            } catch (OutOfMemoryError | StackOverflowError | MpiException | Faults.Injected e) {
                Faults.expose(false);
                if (e instanceof Error || repeatsAlways) {
                    note("retried");
                    return attempt(call, false);
                }
                note("errors");
                fillOut(-1);
                return false;
            } finally {
                Faults.expose(false);
            }
        }

        private void fillOut(int value) {
            int[] values = new int[(int) out.count()];
            Arrays.fill(values, value);
            Buf.of(values).copyTo(out);
        }

        private void expectFrom(int source, boolean hasReturned) {
            if (hasReturned) {
                expectEach(_ -> valueOf(source));
            }
        }

        private void expectSum() {
            expectEach(_ -> sum());
        }

        private void expectEach(IntUnaryOperator valueAt) {
            int[] values = new int[(int) in.count()];
            in.copyTo(Buf.of(values));
            result = Arrays.equals(
                    values, IntStream.range(0, values.length).map(valueAt).toArray());
            expect(true, true);
        }

        private void expect(boolean hasReturned, Object expected) {
            if (hasReturned && !expected.equals(result)) {
                note("wrong: rank " + rank + " got " + result + " in step " + step);
            }
        }

        private int valueOf(int owner) {
            return 100 * step + owner;
        }

        private int sum() {
            return IntStream.range(0, RANKS).map(this::valueOf).sum();
        }
    }
}
