package jmpi.internal.services.report;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import jmpi.internal.engine.profile.RankProfile;
import org.jspecify.annotations.Nullable;

/**
 * A rank's profile and circumstances, as it travels to whoever writes the report.
 *
 * @param arrays whether its JVM pins arrays, and why
 * @param tcpReason why the rank fell back to TCP; empty if RDMA was not tried, and null if TCP is not used
 */
public record RankReport(
        int rank,
        String host,
        boolean hasFinished,
        RankProfile profile,
        long cacheLookUps,
        long cacheEvictions,
        long stagedBytes,
        String arrays,
        @Nullable String tcpReason) {
    public static RankReport decode(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        return new RankReport(
                in.readInt(),
                in.readUTF(),
                in.readBoolean(),
                RankProfile.read(in),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readUTF(),
                in.readBoolean() ? in.readUTF() : null);
    }

    byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(rank);
        out.writeUTF(host);
        out.writeBoolean(hasFinished);
        profile.write(out);
        out.writeLong(cacheLookUps);
        out.writeLong(cacheEvictions);
        out.writeLong(stagedBytes);
        out.writeUTF(arrays);
        out.writeBoolean(tcpReason != null);
        if (tcpReason != null) {
            out.writeUTF(tcpReason);
        }
        return bytes.toByteArray();
    }
}
