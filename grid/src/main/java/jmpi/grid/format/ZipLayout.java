package jmpi.grid.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * The records of a ZIP archive whose entries are not compressed, and so can be written and read in parallel. The JDK's
 * classes take a stream, and do not tell where an entry's data lies. All sizes are in the ZIP64 form.
 */
public final class ZipLayout {
    /** An entry, whose data lies from {@code start} on. */
    public record Entry(String name, long start, long bytes, int crc) {}

    private static final int LOCAL_HEADER = 0x0403_4B50;
    private static final int CENTRAL_HEADER = 0x0201_4B50;
    private static final int END_64 = 0x0606_4B50;
    private static final int END_64_LOCATOR = 0x0706_4B50;
    private static final int END = 0x0605_4B50;
    private static final int LOCAL_BYTES = 30;
    private static final int CENTRAL_BYTES = 46;
    private static final int END_64_BYTES = 56;
    private static final int LOCATOR_BYTES = 20;
    private static final int END_BYTES = 22;
    private static final int EXTRA_HEAD_BYTES = 4;
    private static final short VERSION = 45;
    private static final short UTF_8_NAME = 1 << 11;
    private static final int SIZES_FOLLOW_DATA = 1 << 3;
    private static final short FIRST_OF_JANUARY_1980 = 1 << 5 | 1;
    private static final short ZIP64_EXTRA = 1;

    /** Written in place of a size, offset or count, to say that a ZIP64 record has the real value. */
    private static final int ELSEWHERE = -1;

    private ZipLayout() {}

    public static int crcOf(ByteBuffer bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    public static int headerBytes(String name) {
        return LOCAL_BYTES + name.getBytes(UTF_8).length + EXTRA_HEAD_BYTES + 2 * Long.BYTES;
    }

    /** Returns what stands before an entry's data. */
    public static byte[] header(Entry entry) {
        ByteBuffer out = ByteBuffer.allocate(headerBytes(entry.name));
        putName(putCommon(out.order(ByteOrder.LITTLE_ENDIAN).putInt(LOCAL_HEADER), entry, 2), entry, 2);
        return out.array();
    }

    /** Returns the end of an archive, which follows the last entry's data. */
    public static byte[] directory(List<Entry> entries) {
        long start = entries.getLast().start + entries.getLast().bytes;
        int bytes = entries.stream()
                .mapToInt(entry -> headerBytes(entry.name) - LOCAL_BYTES + CENTRAL_BYTES + Long.BYTES)
                .sum();
        ByteBuffer out = ByteBuffer.allocate(bytes + END_64_BYTES + LOCATOR_BYTES + END_BYTES);
        out.order(ByteOrder.LITTLE_ENDIAN);
        for (Entry entry : entries) {
            putCommon(out.putInt(CENTRAL_HEADER).putShort(VERSION), entry, 3);
            // There is no comment, no second disk and no attribute.
            out.put(new byte[10]).putInt(ELSEWHERE);
            putName(out, entry, 3).putLong(entry.start - headerBytes(entry.name));
        }
        out.putInt(END_64)
                .putLong(END_64_BYTES - 12)
                .putShort(VERSION)
                .putShort(VERSION)
                .putLong(0);
        out.putLong(entries.size()).putLong(entries.size()).putLong(bytes).putLong(start);
        out.putInt(END_64_LOCATOR).putInt(0).putLong(start + bytes).putInt(1);
        out.putInt(END).putInt(0).putInt(ELSEWHERE).putInt(ELSEWHERE).putInt(ELSEWHERE);
        return out.array();
    }

    /** Lists an archive's entries by name. Throws if the archive is cut short. */
    public static Map<String, Entry> read(FileBytes file) {
        long size = file.file().size();
        if (file.read(0, Integer.BYTES).getInt() != LOCAL_HEADER) {
            throw file.bad("is no checkpoint, which is in numpy's .npz format");
        }
        if (file.read(Math.max(0, size - END_BYTES), END_BYTES).getInt() != END) {
            throw file.bad("is cut short: its " + size + " bytes lack the end of an .npz archive");
        }
        Map<String, Entry> entries = new LinkedHashMap<>();
        long position = 0;
        while (file.read(position, Integer.BYTES).getInt() == LOCAL_HEADER) {
            Entry entry = readEntry(file, position);
            if (entry.bytes < 0 || entry.bytes > size - entry.start) {
                throw file.cut(entry.start + entry.bytes, size);
            }
            entries.put(entry.name, entry);
            position = entry.start + entry.bytes;
        }
        checkDirectory(file, position, entries.keySet());
        return entries;
    }

    /** No checksum covers the entries' headers. A damaged one would hide an entry, which the directory still lists. */
    private static void checkDirectory(FileBytes file, long start, Set<String> found) {
        Set<String> listed = new HashSet<>();
        for (long position = start; file.read(position, Integer.BYTES).getInt() == CENTRAL_HEADER; ) {
            ByteBuffer header = file.read(position, CENTRAL_BYTES);
            int nameBytes = header.getChar(28);
            listed.add(
                    UTF_8.decode(file.read(position + CENTRAL_BYTES, nameBytes)).toString());
            position += CENTRAL_BYTES + nameBytes + header.getChar(30) + header.getChar(32);
        }
        if (!listed.equals(found)) {
            throw file.bad("is damaged: its entries are not those that its directory lists");
        }
    }

    private static Entry readEntry(FileBytes file, long position) {
        ByteBuffer header = file.read(position, LOCAL_BYTES);
        if ((header.getShort(6) & SIZES_FOLLOW_DATA) != 0 || header.getShort(8) != 0) {
            throw file.bad("is compressed or was streamed, and so cannot be read in parallel; write it by numpy.savez");
        }
        int nameBytes = header.getChar(26);
        ByteBuffer rest = file.read(position + LOCAL_BYTES, nameBytes + header.getChar(28));
        long bytes = Integer.toUnsignedLong(header.getInt(22));
        for (int extra = nameBytes;
                extra + EXTRA_HEAD_BYTES + Long.BYTES <= rest.limit();
                extra += EXTRA_HEAD_BYTES + rest.getChar(extra + 2)) {
            bytes = rest.getShort(extra) == ZIP64_EXTRA ? rest.getLong(extra + EXTRA_HEAD_BYTES) : bytes;
        }
        return new Entry(
                UTF_8.decode(rest.slice(0, nameBytes)).toString(),
                position + LOCAL_BYTES + rest.limit(),
                bytes,
                header.getInt(14));
    }

    /**
     * Puts the fields that an entry's local and central headers share. {@code words} is the number of {@code long}s in
     * the header's ZIP64 extra field.
     */
    private static ByteBuffer putCommon(ByteBuffer out, Entry entry, int words) {
        out.putShort(VERSION).putShort(UTF_8_NAME).putInt(0).putShort(FIRST_OF_JANUARY_1980);
        out.putInt(entry.crc).putInt(ELSEWHERE).putInt(ELSEWHERE);
        return out.putShort((short) entry.name.getBytes(UTF_8).length)
                .putShort((short) (EXTRA_HEAD_BYTES + words * Long.BYTES));
    }

    /** Puts the name, and then the ZIP64 extra field up to and including the entry's two sizes. */
    private static ByteBuffer putName(ByteBuffer out, Entry entry, int words) {
        out.put(entry.name.getBytes(UTF_8)).putShort(ZIP64_EXTRA).putShort((short) (words * Long.BYTES));
        return out.putLong(entry.bytes).putLong(entry.bytes);
    }
}
