package jmpi.simulation;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import jmpi.ffi.Descriptor;
import jmpi.ffi.SharedFiles;
import jmpi.internal.memory.ContiguousMemory;
import jmpi.internal.memory.GeneratedBlocks;
import jmpi.internal.memory.Memory;
import jmpi.internal.pmi.Launcher;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.registration.PretendDevice;
import jmpi.internal.spi.DeviceQueues;
import jmpi.internal.spi.RankResources;
import jmpi.internal.transport.Transports;

/** Pretend hosts and devices in one JVM, under the real core. The same seed gives the same run. */
public final class Cluster {
    /** Stands for the end of the process that aborts the job. */
    public static final class JobAborted extends Error {
        private static final long serialVersionUID = 1;

        JobAborted(String cause) {
            super(cause);
        }
    }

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

    /** If positive, the ranks below it start with process tables that hold only them. */
    public int firstJobSize;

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
                    new SimulatedLauncher(rank, nodes.length),
                    Transports.routed(processes, node, node.adapter, pinBudgetBytes, maxEntries, new RankResources()));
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
    private record SimulatedLauncher(int rank, int size) implements Launcher {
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
