package jmpi.simulation;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import jmpi.ffi.Descriptor;
import jmpi.ffi.SharedFiles;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.GeneratedBlocks;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.ProcessId;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.startup.pmi.Launcher;
import jmpi.internal.transport.registration.ArrayPins;
import jmpi.internal.transport.registration.PretendDevice;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.DeviceQueues;
import jmpi.internal.transport.spi.RankResources;

/** Pretend hosts and devices in one JVM, under the real core. The same seed gives the same run. */
public final class Cluster {
    /** Stands for the end of the process that aborts the job. */
    public static final class JobAborted extends Error {
        private static final long serialVersionUID = 1;

        JobAborted(String cause) {
            super(cause);
        }
    }

    /** Unwinds the thread of a killed rank, once the run is over. */
    static final class Killed extends Error {
        private static final long serialVersionUID = 1;
    }

    private static final long MAX_NOTICE_NS = 200_000;

    static final long HEAP_BYTES = 64 << 20;

    final SplittableRandom random;
    final Scheduler scheduler;
    final Costs costs;
    final Node[] nodes;
    final int[] hosts;
    final long heaps;

    /** Those that jmpi gives a device under a small lock limit. */
    public DeviceQueues queues = DeviceQueues.SHORTEST;

    /** Without it the devices are like TCP, and long messages are written by their senders. */
    public boolean offloadsReads = true;

    /** A run that pins depends on the collector, and so not on its seed alone. */
    public boolean pinsArrays;

    /** If positive, the ranks below it start with process tables that hold only them. */
    public int firstJobSize;

    /** Whether the launcher tells of deaths, and the ranks go on. */
    public boolean keepsGoing;

    /** The ranks that have been killed. */
    public final BitSet dead = new BitSet();

    private final ArrayDeque<Runnable> laterKills = new ArrayDeque<>();
    private final Map<Integer, Consumer<ProcessId>> deathListeners = new HashMap<>();
    private final NavigableMap<Long, Memory> generated = new TreeMap<>();

    /** The heaps are sparse. {@code hostOf} places the ranks. */
    public Cluster(int ranks, IntUnaryOperator hostOf, Costs costs, long seed) {
        this.costs = costs;
        random = new SplittableRandom(seed);
        scheduler = new Scheduler(ranks);
        hosts = IntStream.range(0, ranks).map(hostOf).toArray();
        try (Descriptor file = SharedFiles.create("jmpi-cluster", ranks * HEAP_BYTES)) {
            heaps = SharedFiles.map(file.publicPath(), ranks * HEAP_BYTES);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        nodes = IntStream.range(0, ranks).mapToObj(rank -> new Node(this, rank)).toArray(Node[]::new);
    }

    public PretendDevice device(int rank) {
        return nodes[rank].adapter;
    }

    /** Lets waits find out that they are hopeless, each time at the cost of a real fifth of a second. */
    public void allowTimeouts(int count) {
        scheduler.timeouts = count;
    }

    /**
     * Kills a rank at one of its steps, which are counted from the start, or else from the death that was planned last.
     */
    public void kill(int rank, int steps) {
        if (keepsGoing) {
            laterKills.addLast(() -> nodes[rank].stepsToLive = steps);
        } else {
            nodes[rank].stepsToLive = steps;
        }
        keepsGoing = true;
    }

    /** Kills a rank at one of its steps from now on. {@link #keepsGoing} must have been set before the run. */
    public void killAfter(int rank, int steps) {
        nodes[rank].stepsToLive = steps;
    }

    /** Ends the running rank where it stands. Each survivor hears of that at another time. */
    void die(int rank) {
        dead.set(rank);
        for (int other = 0; other < nodes.length; other++) {
            int survivor = other;
            scheduler.at(
                    scheduler.nowNs + random.nextLong(MAX_NOTICE_NS >> random.nextInt(8)), () -> tell(survivor, rank));
        }
        if (!laterKills.isEmpty()) {
            laterKills.removeFirst().run();
        }
        scheduler.stopUntilEnd();
        throw new Killed();
    }

    private void tell(int survivor, int victim) {
        if (deathListeners.get(survivor) instanceof Consumer<ProcessId> listener) {
            listener.accept(new ProcessId(0, victim));
        } else {
            scheduler.at(scheduler.nowNs + MAX_NOTICE_NS, () -> tell(survivor, victim));
        }
    }

    /** Gives the ranks' heaps back to the system. */
    public void discardHeaps() throws IOException {
        SharedFiles.discard(heaps, nodes.length * HEAP_BYTES);
    }

    /** The time on the running rank's clock. */
    public long nowNs() {
        return scheduler.nowNs;
    }

    /** Lets the running rank's clock advance, with no call. */
    public void compute(long ns) {
        scheduler.nowNs += ns;
    }

    /** How many ranks of other hosts a rank has sent to. */
    public int connections(int rank) {
        return nodes[rank].adapter.connections();
    }

    /** How many bytes a rank has sent to other hosts in packets. */
    public long packetBytes(int rank) {
        return nodes[rank].adapter.packetBytes;
    }

    /** Returns how many ranks of its host a rank has sent to or woken since this was last asked. */
    public int takeLocalContacts(int rank) {
        int count = nodes[rank].touched.cardinality();
        nodes[rank].touched.clear();
        return count;
    }

    long jitterNs() {
        return costs.jitterNs() == 0 ? 0 : random.nextLong(costs.jitterNs());
    }

    /** Makes each device refuse one registration in this many. */
    public void refuseAtRandom(int odds) {
        for (Node node : nodes) {
            node.adapter.refusesAnyway = () -> random.nextInt(odds) == 0;
        }
    }

    /** Gives each rank its links, and returns when all have finished. */
    public void run(long pinBudgetBytes, int maxEntries, BiConsumer<Launcher, Transports> program) {
        String[] names = IntStream.of(hosts).mapToObj(host -> "host" + host).toArray(String[]::new);
        scheduler.run(rank -> {
            Node node = nodes[rank];
            ProcessTable processes = new ProcessTable(
                    rank,
                    rank < firstJobSize ? Arrays.copyOf(hosts, firstJobSize) : hosts,
                    names,
                    nodes.length,
                    false,
                    Long.MAX_VALUE);
            program.accept(
                    new SimulatedLauncher(this, rank, nodes.length),
                    Transports.routed(
                            processes,
                            node,
                            node.adapter,
                            pinBudgetBytes,
                            maxEntries,
                            new ArrayPins(pinsArrays, ArrayPins.FOR_EVER),
                            new RankResources()));
        });
    }

    public GeneratedBlocks generate(int rank, int blockBytes) {
        long address = GeneratedBlocks.FIRST_ADDRESS + ((long) generated.size() << 32);
        GeneratedBlocks blocks = new GeneratedBlocks(address, rank, nodes.length, blockBytes);
        generated.put(address, blocks);
        return blocks;
    }

    /** What a device does: a copy by address. */
    void copy(long from, long to, long bytes) {
        Memory source = memoryAt(from);
        Memory target = memoryAt(to);
        Memory.copy(source, from - source.position(0), target, to - target.position(0), bytes);
    }

    private Memory memoryAt(long address) {
        return address < GeneratedBlocks.FIRST_ADDRESS
                ? ContiguousMemory.ADDRESSES
                : generated.floorEntry(address).getValue();
    }

    /** The launcher of ranks that are already connected. */
    private record SimulatedLauncher(Cluster cluster, int rank, int size) implements Launcher {
        @Override
        public boolean outlivesDeaths() {
            return cluster.keepsGoing;
        }

        @Override
        public boolean sparesCollectives() {
            return false;
        }

        @Override
        public void onDeath(Consumer<ProcessId> listener) {
            cluster.deathListeners.put(rank, listener);
        }

        @Override
        public void publish(String key, String value) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void barrier() {
            throw new UnsupportedOperationException();
        }

        @Override
        public String lookUp(int owner, String key) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void finish() {}

        @Override
        public void abort(int status, String cause) {
            throw new JobAborted("rank " + rank + " " + cause);
        }
    }
}
