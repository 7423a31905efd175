package jmpi.internal.startup.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jmpi.MpiException;
import jmpi.internal.startup.pmi.Launcher;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a launcher's key-value store. Each barrier all-gathers what has been published since the last, as one
 * word of printable ASCII:
 *
 * <pre>
 * jmpi2,RANK,SIZE,ROUND;key=value;key=value
 * </pre>
 *
 * <p>A rank that fails sends the cause in place of its next text. A failure in the last exchange cannot be reported
 * that way, so the last exchange comes after the transports are open, and they report it instead.
 */
public final class AllGatherLauncher implements Launcher {
    private static final Pattern HEAD = Pattern.compile("jmpi2,(\\d{1,9}),(\\d{1,9}),(\\d{1,9})");
    private static final String FAILURE_KEY = "failure";
    private static final long MAX_REPORT_DELAY_NS = 500_000_000;

    private record Key(int rank, String name) {}

    private final int rank;
    private final int size;
    private final Exchange exchange;
    private final Map<Key, String> published = new HashMap<>();
    private final StringBuilder unsent = new StringBuilder();
    private int round;

    /** Set once an exchange has failed, after which the others may come to no further one. */
    private boolean isBroken;

    /** Set once the last exchange is over, or one has told all ranks of a failure. */
    private boolean isOver;

    public AllGatherLauncher(int rank, int size, Exchange exchange) {
        this.rank = rank;
        this.size = size;
        this.exchange = exchange;
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean isLaunched() {
        return false;
    }

    @Override
    public void publish(String key, String value) {
        unsent.append(';').append(key).append('=').append(URLEncoder.encode(value, UTF_8));
    }

    @Override
    public void barrier() throws IOException {
        isBroken = true;
        String[] texts = exchange.allGather(takeText());
        if (texts.length != size) {
            throw new IOException("allGather returned " + texts.length + " strings for a job of " + size + " ranks");
        }
        BitSet seen = new BitSet();
        for (String text : texts) {
            read(String.valueOf(text).strip().split(";", 0), seen);
        }
        isBroken = false;
    }

    @Override
    public void onStarted() throws IOException {
        barrier();
        isOver = true;
    }

    @Override
    public String lookUp(int owner, String key) throws IOException {
        if (published.get(new Key(owner, key)) instanceof String value) {
            return value;
        }
        throw new IOException("rank " + owner + " has published no " + key + "; all ranks need the same jmpi");
    }

    @Override
    public boolean hasDied(int other) {
        return exchange.hasDied(other);
    }

    @Override
    public boolean reportsDeaths() {
        return exchange.reportsDeaths();
    }

    @Override
    public boolean wouldHaveReported(int other, long lostForNs) {
        return lostForNs > MAX_REPORT_DELAY_NS;
    }

    @Override
    public void onAbort(MpiException cause) {
        exchange.announceAbort(rank, String.valueOf(cause.getMessage()));
    }

    @Override
    public @Nullable MpiException reportedAbort() {
        if (!(exchange.abortAnnouncement() instanceof String announcement)) {
            return null;
        }
        String[] parts = announcement.split(" ", 2);
        return new MpiException(MpiException.Reason.ABORTED, List.of(Integer.parseInt(parts[0])), parts[1]);
    }

    /** Tells the other ranks why this one cannot join. They wait in the barrier that failed here, or the next. */
    @Override
    public void onJoinFailure(String cause) {
        if (isOver) {
            return;
        }
        unsent.setLength(0);
        publish(FAILURE_KEY, cause);
        if (isBroken) {
            exchange.announceFailure(takeText());
        } else {
            try {
                barrier();
            } catch (IOException thisFailure) {
                // Expected, since the barrier reads back this rank's failure. The caller throws the original one.
            }
        }
    }

    @Override
    public void finish() {
        exchange.leave();
    }

    private String takeText() {
        String text = "jmpi2," + rank + "," + size + "," + ++round + unsent;
        unsent.setLength(0);
        return text;
    }

    private void read(String[] parts, BitSet seen) throws IOException {
        Matcher head = HEAD.matcher(parts.length == 0 ? "" : parts[0]);
        if (!head.matches()) {
            throw new IOException("allGather returned a string that no rank of this version of jmpi gave it");
        }
        int owner = Integer.parseInt(head.group(1));
        for (int i = 1; i < parts.length; i++) {
            int equals = parts[i].indexOf('=');
            published.put(
                    new Key(owner, parts[i].substring(0, Math.max(0, equals))),
                    URLDecoder.decode(parts[i].substring(equals + 1), UTF_8));
        }
        // Look for a failure before checking the round, since a failed rank's round number may be out of step.
        if (published.get(new Key(owner, FAILURE_KEY)) instanceof String failure) {
            isOver = true;
            throw new IOException("on rank " + owner + ", " + failure);
        }
        if (Integer.parseInt(head.group(2)) != size || owner >= size) {
            throw new IOException(
                    "rank " + owner + " joins a job of " + head.group(2) + " ranks, and this rank one of " + size);
        }
        if (Integer.parseInt(head.group(3)) != round) {
            throw new IOException("call " + round + " of allGather returned the string that rank " + owner
                    + " gave to call " + head.group(3) + "; each call must be an exchange of its own");
        }
        if (seen.get(owner)) {
            throw new IOException("two ranks have joined as rank " + owner);
        }
        seen.set(owner);
    }
}
