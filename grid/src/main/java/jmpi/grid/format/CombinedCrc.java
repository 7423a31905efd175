package jmpi.grid.format;

import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32;
import jmpi.Blocks;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.MpiFile;
import jmpi.Op;

/**
 * The CRC-32 of a stream of which each rank has some runs. A CRC is linear: that of the whole is the exclusive or of
 * the runs' CRCs, each multiplied by x to the power of the number of bits that follow it.
 */
public final class CombinedCrc {
    /** Polynomials have the coefficient of x^0 in their highest bit. */
    private static final int POLYNOMIAL = 0xEDB8_8320;

    private static final int ONE = 1 << 31;
    private static final int X_TO_THE_8 = ONE >>> Byte.SIZE;

    private static final int CHUNK_BYTES = 4 << 20;

    private final CRC32 ofRun = new CRC32();

    /**
     * Caches the factor that shifts a CRC, by the number of bytes shifted. Only a few different distances occur between
     * a box's rows.
     */
    private final Map<Long, Integer> powers = new HashMap<>();

    private int sum;
    private long end;

    /** Collectively returns the CRC of a range of a file, of which each rank reads a share. */
    public static int ofFile(Comm comm, MpiFile file, long start, long bytes) {
        Blocks shares = Blocks.even(bytes, comm.size());
        byte[] chunk = new byte[(int) Math.min(CHUNK_BYTES, shares.count(0))];
        CombinedCrc crc = new CombinedCrc();
        // The reads are collective, so every rank makes as many as rank 0, whose share is the longest.
        for (long done = 0; done < shares.count(0); done += chunk.length) {
            long position = shares.offset(comm.rank()) + Math.min(done, shares.count(comm.rank()));
            int length = Math.clamp(shares.count(comm.rank()) - done, 0, chunk.length);
            file.readAtAll(start + position, Buf.of(chunk).slice(0, length));
            crc.add(position, chunk, length);
        }
        return crc.total(comm, bytes);
    }

    /** Adds a run of bytes that starts at a position in the stream. A rank must add its runs in rising order. */
    public void add(long position, byte[] bytes, int length) {
        ofRun.reset();
        ofRun.update(bytes, 0, length);
        sum = shifted(position + length - end) ^ (int) ofRun.getValue();
        end = position + length;
    }

    /** Collectively returns the CRC of all ranks' runs, which together are the stream. */
    public int total(Comm comm, long streamBytes) {
        return comm.allReduce(shifted(streamBytes - end), Op.BXOR);
    }

    private int shifted(long bytes) {
        return multiply(sum, powers.computeIfAbsent(bytes, CombinedCrc::power));
    }

    private static int power(long bytes) {
        int result = ONE;
        int square = X_TO_THE_8;
        for (long left = bytes; left > 0; left >>= 1) {
            result = (left & 1) == 0 ? result : multiply(result, square);
            square = multiply(square, square);
        }
        return result;
    }

    private static int multiply(int a, int b) {
        int product = 0;
        for (int left = a, term = b; left != 0; left <<= 1) {
            product ^= term & (left >> (Integer.SIZE - 1));
            term = (term >>> 1) ^ (POLYNOMIAL & -(term & 1));
        }
        return product;
    }
}
