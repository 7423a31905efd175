import java.util.Arrays;
import java.util.SplittableRandom;
import jmpi.Blocks;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;

/** Sorts random keys across the job, so that rank 0 ends with the smallest and so on upwards. */
public final class SampleSort {
    private static final int KEYS_PER_RANK = 100_000;

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            long[] keys = sort(
                    world,
                    new SplittableRandom(world.rank()).longs(KEYS_PER_RANK).toArray());
            System.out.printf(
                    "Rank %d holds %d keys from %d to %d%n", world.rank(), keys.length, keys[0], keys[keys.length - 1]);
        }
    }

    private static long[] sort(Comm world, long[] keys) {
        int ranks = world.size();
        Arrays.sort(keys);

        long[] samples = new long[ranks];
        Arrays.setAll(samples, i -> keys[i * (keys.length / ranks)]);
        long[] allSamples = new long[ranks * ranks];
        world.allGather(Buf.of(samples), Buf.of(allSamples));
        Arrays.sort(allSamples);

        long[] sendCounts = new long[ranks];
        int owner = 0;
        for (long key : keys) {
            while (owner < ranks - 1 && key >= allSamples[(owner + 1) * ranks]) {
                owner++;
            }
            sendCounts[owner]++;
        }
        long[] recvCounts = new long[ranks];
        world.allToAll(Buf.of(sendCounts), Buf.of(recvCounts));

        Blocks incoming = Blocks.of(recvCounts);
        long[] mine = new long[Math.toIntExact(incoming.total())];
        world.allToAllv(Buf.of(keys), Blocks.of(sendCounts), Buf.of(mine), incoming);
        Arrays.sort(mine);
        return mine;
    }
}
