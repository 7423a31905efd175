package jmpi.internal.services.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where ranks leave their reports when no jmpirun collects them. The last rank to close writes the job's report, and
 * deletes the ranks' files.
 */
final class RankFiles {
    private static final String CLOSED = ".closed";

    private final Path folder;
    private final Path own;
    private final int ranks;

    RankFiles(Path folder, long runId, int ranks) throws IOException {
        this.folder = folder;
        this.own = Files.createDirectories(folder.resolve(".ranks-" + Long.toHexString(runId)));
        this.ranks = ranks;
    }

    void store(int rank, byte[] report) throws IOException {
        ReportFiles.replace(own.resolve(Integer.toString(rank)), report);
    }

    /** Writes the job's report from what there is so far. */
    void writeDraft() throws IOException {
        var _ = ReportFiles.write(folder, ranks, read(own));
    }

    /** Returns the summary if this rank was the last. */
    Optional<String> finish(int rank, IntPredicate isDead) throws IOException {
        Path claimed = own.resolveSibling(own.getFileName() + CLOSED);
        Files.createFile(own.resolve(rank + CLOSED));
        if (!IntStream.range(0, ranks)
                .allMatch(other -> isDead.test(other) || Files.exists(own.resolve(other + CLOSED)))) {
            return Optional.empty();
        }
        try {
            Files.move(own, claimed, StandardCopyOption.ATOMIC_MOVE);
        } catch (NoSuchFileException anotherWasFirst) {
            return Optional.empty();
        }
        String summary = ReportFiles.write(folder, ranks, read(claimed));
        try (Stream<Path> files = Files.list(claimed)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(claimed);
        return Optional.of(summary);
    }

    private List<RankReport> read(Path from) throws IOException {
        List<RankReport> reports = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) {
            Path file = from.resolve(Integer.toString(rank));
            if (Files.exists(file)) {
                reports.add(RankReport.decode(Files.readAllBytes(file)));
            }
        }
        return reports;
    }
}
