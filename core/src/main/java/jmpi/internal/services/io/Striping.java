package jmpi.internal.services.io;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import jmpi.ffi.LinuxFiles;

/**
 * How a file is spread over servers, which take its stripes in turn.
 *
 * @param bytes the length of a stripe
 * @param count the number of servers, or 0 if it is not known
 */
record Striping(int bytes, int count) {
    static final Striping DEFAULT = new Striping(1 << 20, 0);
    static final int MIN_BYTES = 64;
    static final int MAX_BYTES = 256 << 20;

    private static final int MAX_AGGREGATORS_PER_HOST = 8;

    // Lustre's lov_user_md, and lov_comp_md_v1 with its entries.
    private static final int PLAIN_V1 = 0x0BD10BD0;
    private static final int PLAIN_V3 = 0x0BD30BD0;
    private static final int COMPOSITE = 0x0BD60BD0;
    private static final int HEADER_BYTES = 32;
    private static final int STRIPE_SIZE = 24;
    private static final int STRIPE_COUNT = 28;
    private static final int ENTRY_COUNT = 14;
    private static final int ENTRY_BYTES = 48;
    private static final int ENTRY_LAYOUT_OFFSET = 24;

    static Striping of(Path path) {
        return LinuxFiles.fileSystemOf(path) == LinuxFiles.FileSystemType.LUSTRE
                ? ofLustreLayout(LinuxFiles.attribute(path, "lustre.lov"))
                : DEFAULT;
    }

    /** Of a composite layout it takes the last component, which holds most of a large file. */
    static Striping ofLustreLayout(byte[] attribute) {
        ByteBuffer layout = ByteBuffer.wrap(attribute).order(ByteOrder.LITTLE_ENDIAN);
        try {
            int at = layout.getInt(0) == COMPOSITE
                    ? layout.getInt(
                            HEADER_BYTES + (layout.getShort(ENTRY_COUNT) - 1) * ENTRY_BYTES + ENTRY_LAYOUT_OFFSET)
                    : 0;
            int bytes = layout.getInt(at + STRIPE_SIZE);
            boolean isPlain = layout.getInt(at) == PLAIN_V1 || layout.getInt(at) == PLAIN_V3;
            // A negative count stands for all servers.
            return isPlain && isValidLength(bytes)
                    ? new Striping(bytes, Math.max(0, layout.getShort(at + STRIPE_COUNT)))
                    : DEFAULT;
        } catch (IndexOutOfBoundsException unknownFormat) {
            return DEFAULT;
        }
    }

    static boolean isValidLength(int bytes) {
        return bytes >= MIN_BYTES && bytes <= MAX_BYTES && bytes % MIN_BYTES == 0;
    }

    /**
     * Returns the ranks that take the stripes in turn, spread over the hosts. Their number divides that of the servers,
     * so that each server hears from one of them, and its locks on the file never move.
     */
    int[] aggregators(int[] hostOfRank) {
        Map<Integer, Integer> seenOnHost = new HashMap<>();
        int[] placeOnHost = new int[hostOfRank.length];
        for (int rank = 0; rank < hostOfRank.length; rank++) {
            placeOnHost[rank] = seenOnHost.merge(hostOfRank[rank], 1, Integer::sum);
        }
        int[] candidates = IntStream.range(0, hostOfRank.length)
                .filter(rank -> placeOnHost[rank] <= MAX_AGGREGATORS_PER_HOST)
                .boxed()
                .sorted(Comparator.comparingInt(rank -> placeOnHost[rank]))
                .mapToInt(Integer::intValue)
                .toArray();
        int chosen = candidates.length;
        while (count % chosen != 0) {
            chosen--;
        }
        return IntStream.of(candidates).limit(chosen).toArray();
    }
}
