package jmpi.internal.startup.pmi;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a second process from joining as a rank. A PMIx server would admit it, and it would wait for ever. The claim is
 * a file in the server's folder, which the launcher removes.
 *
 * @param reusableFile null if the claim lasts as long as the job
 */
record PmixRankClaim(@Nullable Path reusableFile) {
    /** @param server the server's address, which tells this job's claims from those that a killed job left behind */
    static PmixRankClaim take(Map<String, String> environment, String server) throws IOException {
        if (!(environment.get("PMIX_SERVER_TMPDIR") instanceof String folder)) {
            return new PmixRankClaim(null);
        }
        String job = environment.getOrDefault("PMIX_NAMESPACE", "");
        String rank = environment.getOrDefault("PMIX_RANK", "");
        Path file = Path.of(folder, PmiLine.escape("jmpi-" + job + "-" + rank + "-" + server.hashCode()));
        try {
            Files.createFile(file);
        } catch (FileAlreadyExistsException e) {
            throw new IOException("another process has joined as rank " + rank, e);
        } catch (IOException outsideContainerOrReadOnly) {
            return new PmixRankClaim(null);
        }
        // Only Slurm lets the ranks of a step run one program after another.
        return new PmixRankClaim(job.startsWith("slurm.") ? file : null);
    }

    void release() throws IOException {
        if (reusableFile != null) {
            Files.deleteIfExists(reusableFile);
        }
    }
}
