package jmpi.grid;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SortedMap;
import java.util.TreeMap;
import jmpi.Comm;
import jmpi.MpiException;
import jmpi.MpiFile;
import jmpi.grid.format.CombinedCrc;
import jmpi.grid.format.FileBytes;
import jmpi.grid.format.NpyHeader;
import jmpi.grid.format.NpyScalar;
import jmpi.grid.format.ZipLayout;

/**
 * Named fields and values that are saved together, all or nothing, as an {@code .npz} file.
 *
 * <pre>{@code
 * Checkpoint state = Checkpoint.of("u", u).with("v", v);
 * long step = state.exists(path) ? state.load(path).getLong("step") : 0;
 * state.with("step", step).save(path);
 * }</pre>
 *
 * <p>It is immutable, and refers to its fields. A name is any text of up to 200 characters with no slash, backslash or
 * control character.
 */
public final class Checkpoint {
    private static final String VERSION_NAME = "jmpi_checkpoint";
    private static final long VERSION = 1;
    private static final String SUFFIX = ".npy";

    private final Comm comm;

    /**
     * Each is a field, a {@code Long}, a {@code Double} or a string. They are sorted, since ranks may add them in
     * different orders.
     */
    private final SortedMap<String, Object> entries;

    private Checkpoint(Comm comm, SortedMap<String, Object> entries) {
        this.comm = comm;
        this.entries = entries;
    }

    /** Returns a checkpoint of one field. */
    public static Checkpoint of(String name, Field<?> field) {
        return new Checkpoint(field.grid.comm(), new TreeMap<>()).with(name, field);
    }

    /**
     * Returns this checkpoint with another field, which must be on the same communicator. The field replaces any entry
     * of that name.
     */
    public Checkpoint with(String name, Field<?> field) {
        if (!field.grid.comm().equals(comm)) {
            throw new MpiException(
                    MpiException.Reason.TOPOLOGY, "a checkpoint's fields must all be on one communicator");
        }
        return withEntry(name, field);
    }

    /** Returns this checkpoint with a value. If the ranks give different values, rank 0's is saved. */
    public Checkpoint with(String name, long value) {
        return withEntry(name, value);
    }

    /** As {@link #with(String, long)}. */
    public Checkpoint with(String name, double value) {
        return withEntry(name, value);
    }

    /** As {@link #with(String, long)}, for text of up to 2^20 characters that does not end with a NUL. */
    public Checkpoint with(String name, String value) {
        if (value.length() > NpyScalar.MAX_TEXT_LENGTH || value.endsWith("\0")) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "the text of " + name + " has more than 2^20 characters, or ends with a NUL");
        }
        return withEntry(name, value);
    }

    /** Returns a value that was given or loaded as a {@code long}. */
    public long getLong(String name) {
        return get(name, Long.class);
    }

    /** Returns a value that was given or loaded as a {@code double}. */
    public double getDouble(String name) {
        return get(name, Double.class);
    }

    /** Returns a value that was given or loaded as text. */
    public String getString(String name) {
        return get(name, String.class);
    }

    /** Collectively tells whether there is a file. Rank 0 decides, since hosts may disagree. */
    public boolean exists(Path path) {
        return comm.bcast(comm.rank() == 0 && !Files.notExists(path), 0);
    }

    /** Collectively writes the file, which takes the path's place only once it is whole. */
    public void save(Path path) {
        SequencedMap<String, Object> all = new LinkedHashMap<>(entries);
        all.putFirst(VERSION_NAME, VERSION);
        // Compute checksums and broadcast values before writing: a rank whose write failed would skip those calls.
        Map<String, byte[]> values = new HashMap<>();
        List<ZipLayout.Entry> layout = new ArrayList<>();
        long end = 0;
        for (Map.Entry<String, Object> entry : all.entrySet()) {
            long start = end + ZipLayout.headerBytes(entry.getKey() + SUFFIX);
            if (entry.getValue() instanceof Field<?> field) {
                layout.add(new FieldIo(field).asEntry(entry.getKey() + SUFFIX, start));
            } else {
                byte[] bytes = comm.objects(byte[].class).bcast(NpyScalar.encode(entry.getValue()), 0);
                values.put(entry.getKey() + SUFFIX, bytes);
                layout.add(new ZipLayout.Entry(
                        entry.getKey() + SUFFIX, start, bytes.length, ZipLayout.crcOf(ByteBuffer.wrap(bytes))));
            }
            end = start + layout.getLast().bytes();
        }
        long directoryStart = end;
        comm.replaceFile(path, file -> {
            for (ZipLayout.Entry entry : layout) {
                FieldIo.writeOnce(
                        comm, file, entry.start() - ZipLayout.headerBytes(entry.name()), ZipLayout.header(entry));
                if (values.get(entry.name()) instanceof byte[] bytes) {
                    FieldIo.writeOnce(comm, file, entry.start(), bytes);
                } else {
                    new FieldIo((Field<?>) requireNonNull(all.get(nameOf(entry)))).writeNpy(file, entry.start());
                }
            }
            FieldIo.writeOnce(comm, file, directoryStart, ZipLayout.directory(layout));
        });
    }

    /**
     * Collectively fills this checkpoint's fields from a file, and returns it with the file's values. Other fields in
     * the file are left out.
     *
     * @throws MpiException on all ranks and with all fields unchanged, if the file lacks a field, has another shape or
     *     type for a field, is cut, or is damaged
     */
    public Checkpoint load(Path path) {
        try (MpiFile file = comm.open(path)) {
            FileBytes bytes = new FileBytes(file, path.toString());
            Map<String, ZipLayout.Entry> stored = ZipLayout.read(bytes);
            if (stored.remove(VERSION_NAME + SUFFIX) instanceof ZipLayout.Entry entry) {
                Object version = NpyScalar.read(bytes, entry).orElse("unknown");
                if (!version.equals(VERSION)) {
                    throw bytes.bad(
                            "is a checkpoint of version " + version + ", but this jmpi reads version " + VERSION);
                }
            }
            SortedMap<String, Object> loaded = withValuesOf(bytes, stored.values());
            List<Runnable> reads = new ArrayList<>();
            entries.forEach((name, entry) -> {
                if (entry instanceof Field<?> field) {
                    reads.add(checkedRead(bytes, name, new FieldIo(field), stored));
                }
            });
            reads.forEach(Runnable::run);
            return new Checkpoint(comm, loaded);
        }
    }

    /** Returns the entries with the file's values added, and put in place of those that were given. */
    private SortedMap<String, Object> withValuesOf(FileBytes file, Collection<ZipLayout.Entry> stored) {
        SortedMap<String, Object> loaded = new TreeMap<>(entries);
        for (ZipLayout.Entry entry : stored) {
            String name = nameOf(entry);
            if (!entry.name().endsWith(SUFFIX) || entries.get(name) instanceof Field) {
                continue;
            }
            if (NpyScalar.read(file, entry).orElse(null) instanceof Object value) {
                loaded.put(name, value);
            } else if (entries.containsKey(name)) {
                throw file.bad("has " + name + ", but not as one int64, float64 or string");
            }
        }
        return loaded;
    }

    /** Checks a stored field's presence, type, shape and checksum, and returns an action that reads the field. */
    private Runnable checkedRead(FileBytes file, String name, FieldIo io, Map<String, ZipLayout.Entry> stored) {
        if (!(stored.get(name + SUFFIX) instanceof ZipLayout.Entry entry)) {
            throw file.bad("has no field " + name + ", but only "
                    + stored.values().stream().map(Checkpoint::nameOf).toList());
        }
        FileBytes part = new FileBytes(file.file(), name + " in " + file.name());
        NpyHeader header = io.checkedHeader(part, entry.start(), entry.start() + entry.bytes());
        if (CombinedCrc.ofFile(comm, file.file(), entry.start(), entry.bytes()) != entry.crc()) {
            throw part.bad("is damaged: its checksum is wrong");
        }
        return () -> io.read(file.file(), header);
    }

    private static String nameOf(ZipLayout.Entry entry) {
        return entry.name().replaceFirst("\\.npy$", "");
    }

    private Checkpoint withEntry(String name, Object value) {
        if (!name.matches("[^/\\\\\\p{Cc}\\p{Cs}]{1,200}") || name.equals(VERSION_NAME)) {
            throw new MpiException(
                    MpiException.Reason.NAME,
                    "'" + name
                            + "' is reserved, or is not 1 to 200 characters with no slash, backslash or control character");
        }
        SortedMap<String, Object> more = new TreeMap<>(entries);
        more.put(name, value);
        return new Checkpoint(comm, more);
    }

    private <T> T get(String name, Class<T> type) {
        if (!type.isInstance(entries.get(name))) {
            throw new MpiException(
                    MpiException.Reason.NAME,
                    "the checkpoint has no " + type.getSimpleName() + " named " + name + ", but " + entries);
        }
        return type.cast(requireNonNull(entries.get(name)));
    }
}
