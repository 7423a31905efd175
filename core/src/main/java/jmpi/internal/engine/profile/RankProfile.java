package jmpi.internal.engine.profile;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What a rank has recorded so far. Its time divides into computing, being in jmpi, and garbage collection.
 *
 * @param startNs on the job's clock, as are the timeline's
 * @param waitNs the part of the time in jmpi in which nothing moved
 */
public record RankProfile(
        long startNs,
        long computeNs,
        long mpiNs,
        long waitNs,
        long gcNs,
        List<Total> totals,
        List<Sample> samples,
        Timeline timeline,
        Traffic traffic) {
    /** All calls of one name, counted exactly. */
    public record Total(String call, long count, long ns, long waitNs) {}

    /**
     * The estimated times of one source line.
     *
     * @param sender the rank whose message its receives waited for, or -1
     * @param sends whether the call sent a message of the program's
     * @param computeNs between the last call and this one
     */
    public record Sample(
            CallSite site, int sender, boolean sends, long callNs, long waitNs, long computeNs, long gcNs) {
        Sample plus(Sample other) {
            return new Sample(
                    site,
                    sender,
                    sends,
                    callNs + other.callNs,
                    waitNs + other.waitNs,
                    computeNs + other.computeNs,
                    gcNs + other.gcNs);
        }
    }

    /**
     * What a rank has sent.
     *
     * @param bytesTo by group of {@link TrafficCounter#groupRanks} ranks
     * @param messages by length: entry n counts those of n significant bits
     * @param collectives the blocking ones, by length in the same way
     */
    public record Traffic(
            List<Long> bytesTo, List<Long> messages, List<Long> collectives, long remoteBytes, long longArrayBytes) {}

    /** Reads what {@link #write} wrote. */
    public static RankProfile read(DataInputStream in) throws IOException {
        List<Total> totals = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            totals.add(new Total(in.readUTF(), in.readLong(), in.readLong(), in.readLong()));
        }
        List<Sample> samples = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            samples.add(new Sample(
                    new CallSite(in.readUTF(), in.readUTF()),
                    in.readInt(),
                    in.readBoolean(),
                    in.readLong(),
                    in.readLong(),
                    in.readLong(),
                    in.readLong()));
        }
        Traffic traffic = new Traffic(readList(in), readList(in), readList(in), in.readLong(), in.readLong());
        return new RankProfile(
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                totals,
                samples,
                Timeline.read(in),
                traffic);
    }

    /** Writes the fields by hand, since a reflective codec would take 0.1 s of the rank's core to link and compile. */
    public void write(DataOutputStream out) throws IOException {
        out.writeInt(totals.size());
        for (Total total : totals) {
            out.writeUTF(total.call);
            writeAll(out, List.of(total.count, total.ns, total.waitNs));
        }
        out.writeInt(samples.size());
        for (Sample sample : samples) {
            out.writeUTF(sample.site.call());
            out.writeUTF(sample.site.line());
            out.writeInt(sample.sender);
            out.writeBoolean(sample.sends);
            writeAll(out, List.of(sample.callNs, sample.waitNs, sample.computeNs, sample.gcNs));
        }
        for (List<Long> counts : List.of(traffic.bytesTo, traffic.messages, traffic.collectives)) {
            out.writeInt(counts.size());
            writeAll(out, counts);
        }
        writeAll(out, List.of(traffic.remoteBytes, traffic.longArrayBytes, startNs, computeNs, mpiNs, waitNs, gcNs));
        timeline.write(out);
    }

    public long elapsedNs() {
        return computeNs + mpiNs + gcNs;
    }

    private static void writeAll(DataOutputStream out, List<Long> numbers) throws IOException {
        for (long number : numbers) {
            out.writeLong(number);
        }
    }

    private static List<Long> readList(DataInputStream in) throws IOException {
        List<Long> numbers = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            numbers.add(in.readLong());
        }
        return numbers;
    }
}
