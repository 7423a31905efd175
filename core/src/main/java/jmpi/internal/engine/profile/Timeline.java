package jmpi.internal.engine.profile;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The longest calls of a whole run. When full, it raises its minimum duration and drops the shorter calls. The calls
 * lie in one {@code long[]}, so writing them out is a bulk copy, with no loop for the JIT to compile.
 */
public final class Timeline {
    private static final int SPANS_OF_JOB = 200_000;
    private static final int MIN_SPANS = 20;
    private static final int MAX_SPANS = 4096;
    private static final long FIRST_LIMIT_NS = 1000;
    private static final int MAX_NAMES = 4096;

    /** The words of a span. */
    private static final int START = 0;

    private static final int LENGTH = 1;
    private static final int THREAD = 2;
    private static final int CALL = 3;
    private static final int LINE = 4;
    private static final int PEER = 5;
    private static final int WORDS = 6;

    /** One call, with its line if it was sampled, and the rank that it last waited for or -1. */
    public record Span(String call, String line, long thread, long startNs, long ns, int peer) {}

    private final List<String> names = new ArrayList<>(List.of(""));
    private final Map<String, Integer> numbers = new HashMap<>(Map.of("", 0));
    private final long[] words;
    private int used;
    private long shortestNs;

    /** Makes an empty one, for a rank of a job of this size. */
    public Timeline(int ranks) {
        this(new long[WORDS * Math.clamp(SPANS_OF_JOB / ranks, MIN_SPANS, MAX_SPANS)]);
    }

    private Timeline(long[] words) {
        this.words = words;
    }

    static Timeline read(DataInputStream in) throws IOException {
        Timeline timeline = new Timeline(new long[in.readInt()]);
        timeline.used = timeline.words.length;
        ByteBuffer.wrap(in.readNBytes(timeline.used * Long.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .get(timeline.words);
        timeline.shortestNs = in.readLong();
        timeline.names.clear();
        for (int left = in.readInt(); left > 0; left--) {
            timeline.names.add(in.readUTF());
        }
        return timeline;
    }

    /** Shorter calls are left out. */
    public long shortestNs() {
        return shortestNs;
    }

    public synchronized List<Span> spans() {
        List<Span> spans = new ArrayList<>();
        for (int at = 0; at < used; at += WORDS) {
            spans.add(new Span(
                    names.get((int) words[at + CALL]),
                    names.get((int) words[at + LINE]),
                    words[at + THREAD],
                    words[at + START],
                    words[at + LENGTH],
                    (int) words[at + PEER]));
        }
        return spans;
    }

    synchronized void add(Span span) {
        while (used == words.length) {
            dropShortest();
        }
        words[used + START] = span.startNs;
        words[used + LENGTH] = span.ns;
        words[used + THREAD] = span.thread;
        words[used + CALL] = numberOf(span.call);
        words[used + LINE] = numberOf(span.line);
        words[used + PEER] = span.peer;
        used += WORDS;
    }

    synchronized Timeline copy(int furtherSpans) {
        Timeline copy = new Timeline(Arrays.copyOf(words, used + WORDS * furtherSpans));
        copy.used = used;
        copy.shortestNs = shortestNs;
        copy.names.addAll(names.subList(1, names.size()));
        return copy;
    }

    synchronized void write(DataOutputStream out) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(used * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(words, 0, used);
        out.writeInt(used);
        out.write(bytes.array());
        out.writeLong(shortestNs);
        out.writeInt(names.size());
        for (String name : names) {
            out.writeUTF(name);
        }
    }

    private void dropShortest() {
        shortestNs = Math.max(FIRST_LIMIT_NS, shortestNs + shortestNs / 2);
        int kept = 0;
        for (int at = 0; at < used; at += WORDS) {
            if (words[at + LENGTH] >= shortestNs) {
                System.arraycopy(words, at, words, kept, WORDS);
                kept += WORDS;
            }
        }
        used = kept;
    }

    private int numberOf(String name) {
        if (name.isEmpty() || names.size() == MAX_NAMES) {
            return name.isEmpty() ? 0 : numbers.getOrDefault(name, 0);
        }
        Integer known = numbers.get(name);
        if (known != null) {
            return known;
        }
        numbers.put(name, names.size());
        names.add(name);
        return names.size() - 1;
    }
}
