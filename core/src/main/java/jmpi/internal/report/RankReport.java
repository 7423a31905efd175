package jmpi.internal.report;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import jmpi.internal.profile.RankProfile;
import jmpi.internal.records.RecordCodec;
import org.jspecify.annotations.Nullable;

/**
 * A rank's profile and circumstances, as it travels to whoever writes the report.
 *
 * @param tcpReason null unless it reaches other hosts by TCP, and otherwise empty unless RDMA was tried
 */
public record RankReport(
        int rank,
        String host,
        boolean hasFinished,
        RankProfile profile,
        long cacheLookUps,
        long cacheEvictions,
        @Nullable String tcpReason) {
    public static RankReport decode(byte[] bytes) throws IOException {
        return RecordCodec.of(RankReport.class).decode(new ByteArrayInputStream(bytes));
    }

    byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        RecordCodec.of(RankReport.class).encode(this, bytes);
        return bytes.toByteArray();
    }
}
