package jmpi.tests.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.GenericType;
import jmpi.MpiException;
import jmpi.MpiException.Reason;
import jmpi.MpiFile;
import jmpi.Op;
import jmpi.Request;
import jmpi.Type;

/** Opening, file pointers, sizes, failures, checkpoints and text. */
final class FileCases extends Cases {
    @Case
    void optionsCreateEmptyAppendAndDelete() throws IOException {
        try (SharedFolder folder = new SharedFolder(comm)) {
            Path path = folder.path.resolve("new");
            try (MpiFile file = comm.open(path, CREATE_NEW, WRITE)) {
                file.writeAtAll(rank, Buf.of(new byte[] {(byte) rank}));
                refused(Reason.STATE, "without the option READ", () -> file.read(ints(0)));
                same(file.group(), comm.group());
            }
            refused(Reason.IO, path + ": it already exists", () -> comm.open(path, CREATE_NEW, WRITE));
            try (MpiFile file = comm.open(path, APPEND)) {
                same(new long[] {file.position(), file.sharedPosition()}, new long[] {size, size});
            }
            MpiFile file = comm.open(path, WRITE, TRUNCATE_EXISTING, DELETE_ON_CLOSE);
            same(file.size(), 0);
            file.closeAll();
            check(!Files.exists(path), "the file is gone");
            file.close();
            refused(Reason.STATE, "was closed", file::size);
        }
    }

    @Case
    void aReadCountsWhatLiesBeforeTheEnd() throws IOException {
        try (SharedFolder folder = new SharedFolder(comm);
                MpiFile file = comm.open(folder.file("f", new byte[4 * (2 * size + 1)]), READ, WRITE)) {
            file.setView(4L * rank, Type.INT, Type.INT.resized(0, 4L * size).commit());
            int[] values = {7, 7, 7, 7};
            same(file.readAtAll(0, Buf.of(values)).count(), rank == 0 ? 3 : 2);
            same(values, new int[] {0, 0, rank == 0 ? 0 : 7, 7});
            same(file.endPosition(), rank == 0 ? 3 : 2);
            same(file.readAt(9, Buf.of(values)).count(), 0);
            file.setSize(3);
            same(file.size(), 3);
            file.preallocate(5000);
            file.preallocate(10);
            file.sync();
            same(file.size(), 5000);
        }
    }

    @Case
    void offsetsGoBeyondFourGibibytes() throws IOException {
        long far = (5L << 30) + 3;
        try (SharedFolder folder = new SharedFolder(comm);
                MpiFile file = comm.open(folder.path.resolve("sparse"), CREATE, READ, WRITE)) {
            file.setView(8L * rank, Type.LONG, Type.LONG.hvector(2, 1, far).commit());
            file.writeAll(Buf.of(new long[] {rank, ~rank}));
            same(file.size(), far + 8L * size);
            file.setView(0, Type.BYTE, Type.BYTE);
            long[] found = new long[1];
            file.readAt(far + 8L * next, Buf.of(found));
            same(found[0], ~next);
        }
    }

    @Case
    void theSharedPointerGivesEachWriteItsOwnPlace() throws IOException {
        try (SharedFolder folder = new SharedFolder(comm);
                MpiFile file = comm.open(folder.path.resolve("f"), CREATE, READ, WRITE)) {
            file.setView(3, Type.INT, Type.INT);
            for (int i = 0; i < 20; i += 2) {
                file.writeShared(ints(20 * rank + i));
                file.nonblocking().writeShared(ints(20 * rank + i + 1)).waitFor();
            }
            int[] ordered = IntStream.range(0, rank).map(i -> rank).toArray();
            file.writeOrdered(Buf.of(ordered));
            int[] all = new int[20 * size];
            same(file.sharedPosition(), all.length + size * (size - 1) / 2);
            file.readAt(0, Buf.of(all));
            same(
                    IntStream.of(all).sorted().toArray(),
                    IntStream.range(0, all.length).toArray());
            file.seekShared(all.length);
            int[] back = new int[rank];
            file.nonblocking().readOrdered(Buf.of(back)).waitFor();
            same(back, ordered);
            file.seekShared(0);
            int[] one = new int[1];
            file.readShared(Buf.of(one));
            same(comm.allReduce(one[0], Op.SUM), IntStream.of(all).limit(size).sum());
        }
    }

    @Case
    void inAtomicModeNoReadSeesPartOfAWrite() throws IOException {
        int[] values = new int[200];
        try (SharedFolder folder = new SharedFolder(comm);
                MpiFile file = comm.open(folder.file("f", new byte[8 * values.length]), READ, WRITE)) {
            file.setView(0, Type.INT, Type.INT.resized(0, 8).commit());
            file.setAtomic(true);
            check(file.isAtomic(), "the mode is atomic");
            for (int round = 0; round < 20; round++) {
                Arrays.fill(values, round * size + rank);
                file.writeAt(0, Buf.of(values));
                file.readAt(0, Buf.of(values));
                same(IntStream.of(values).distinct().count(), 1);
            }
        }
    }

    @Case
    void severalNonblockingCollectivesRunBesideOtherCalls() throws IOException {
        try (SharedFolder folder = new SharedFolder(comm);
                MpiFile file = comm.open(folder.path.resolve("f"), CREATE, READ, WRITE)) {
            file.setView(4L * rank, Type.INT, Type.INT.resized(0, 4L * size).commit());
            Request[] writes = IntStream.range(0, 5)
                    .mapToObj(i -> file.nonblocking().writeAll(ints(i * size + rank)))
                    .toArray(Request[]::new);
            same(comm.allReduce(1, Op.SUM), size);
            Request.waitAll(writes);
            file.setView(0, Type.INT, Type.INT);
            int[] all = new int[5 * size];
            file.readAll(Buf.of(all));
            same(all, IntStream.range(0, all.length).toArray());
        }
    }

    @Case
    void oneRanksFailureIsThrownOnAll() throws IOException {
        try (SharedFolder folder = new SharedFolder(comm)) {
            Path missing = folder.path.resolve("missing");
            Path present = folder.file("present", new byte[1]);
            refused(Reason.IO, "cannot open " + missing + ": no such file", () -> comm.open(missing));
            refused(Reason.IO, missing + ": no such file", () -> comm.open(rank == size - 1 ? missing : present));
            refused(Reason.IO, missing + ": no such file", () -> comm.lines(rank == size - 1 ? missing : present));
            refused(Reason.IO, "directory", () -> comm.open(folder.path));
        }
        try (MpiFile full = comm.open(Path.of("/dev/full"), WRITE)) {
            for (int bytes : new int[] {8, 1 << 20}) {
                refused(
                        Reason.IO,
                        "cannot write /dev/full: No space left",
                        () -> full.writeAtAll(0, Buf.of(new byte[rank == size - 1 ? bytes : 0])));
            }
            same(full.writeAll(ints()).count(), 0);
        }
    }

    @Case
    void badArgumentsAreRefused() throws IOException {
        try (SharedFolder folder = new SharedFolder(comm);
                MpiFile file = comm.open(folder.path.resolve("f"), CREATE, WRITE)) {
            refused(Reason.STATE, "need WRITE", () -> comm.open(folder.path.resolve("g"), CREATE));
            refused(
                    Reason.TYPE,
                    "rising order",
                    () -> file.setView(
                            0,
                            Type.INT,
                            Type.INT.indexed(new int[] {1, 1}, new int[] {1, 0}).commit()));
            refused(Reason.TYPE, "must consist of items", () -> file.setView(0, Type.INT, Type.DOUBLE));
            refused(Reason.COUNT, "displacement", () -> file.setView(-1, Type.INT, Type.INT));
            refused(Reason.COUNT, "negative", () -> file.writeAt(-1, ints(1)));
            file.setView(0, Type.INT, Type.INT);
            refused(Reason.TYPE, "view's items", () -> file.write(Buf.of(new double[1])));
            refused(Reason.RANGE, "beyond the view", () -> file.writeAt(Long.MAX_VALUE, ints(1)));
            same(file.size(), 0);
        }
    }

    @Case
    void whatTheJdkRefusesIsAnErrorOfTheCall() throws IOException {
        try (SharedFolder folder = new SharedFolder(comm)) {
            Path path = folder.file("f", new byte[1]);
            Path foreign =
                    FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base/module-info.class");
            refused(Reason.IO, "UnsupportedOperationException", () -> comm.open(path, new OpenOption() {}));
            refused(Reason.IO, "NullPointerException", () -> comm.open(rank == size - 1 ? null : path));
            refused(Reason.IO, "UnsupportedOperationException", () -> comm.lines(foreign));
            refused(Reason.IO, "cannot replace", () -> comm.replaceFile(foreign, file -> {}));
            comm.open(path).closeAll();
        }
    }

    @Case
    void aRankMayHaveNothingInItsView() throws IOException {
        Type nothing = Type.INT.contiguous(0).commit();
        try (SharedFolder folder = new SharedFolder(comm);
                MpiFile file = comm.open(folder.path.resolve("f"), CREATE, READ, WRITE)) {
            boolean isEmpty = rank % 2 == 1;
            file.setView(4L * rank, rank == 1 ? nothing : Type.INT, isEmpty ? nothing : Type.INT);
            same(file.writeAll(isEmpty ? ints() : ints(rank)).count(), isEmpty ? 0 : 1);
            int[] found = {-1};
            same(file.readAtAll(0, Buf.of(found)).count(), isEmpty ? 0 : 1);
            same(found[0], isEmpty ? -1 : rank);
            same(file.byteOffset(0), 4L * rank);
            same(file.endPosition() == 0, isEmpty);
        }
    }

    @Case
    void filesWithoutATrueSizeAreReadToTheirEnd() throws IOException {
        for (Path path : List.of(Path.of("/proc/filesystems"), Path.of("/sys/devices/system/cpu/possible"))) {
            byte[] wanted = Files.readAllBytes(path);
            try (MpiFile file = comm.open(path)) {
                byte[] found = new byte[10_000];
                long count = file.readAtAll(0, Buf.of(found)).count();
                same(Arrays.copyOf(found, (int) count), wanted);
                same(file.readAt(0, Buf.of(found)).count(), wanted.length);
            }
            try (Stream<String> share = comm.lines(path)) {
                same(
                        comm.allReduce(share.count(), Op.SUM),
                        Files.readAllLines(path).size());
            }
        }
    }

    /** All ranks read the same pieces, whose runs are more than an aggregator takes at once. */
    @Case
    void fewAggregatorsServeManyPieces() throws IOException {
        byte[] content = new byte[4000];
        common.nextBytes(content);
        try (SharedFolder folder = new SharedFolder(comm);
                MpiFile file = comm.open(folder.file("f", content))) {
            file.setStripeBytes(256);
            file.setStripeCount(2);
            file.setView(
                    0,
                    Type.BYTE,
                    Type.BYTE
                            .indexed(new int[] {1, 2}, new int[] {0, 2})
                            .resized(0, 5)
                            .commit());
            byte[] found = new byte[2400];
            file.readAll(Buf.of(found));
            for (int i = 0; i < found.length; i++) {
                same(found[i], content[i / 3 * 5 + (i % 3 == 0 ? 0 : i % 3 + 1)]);
            }
        }
    }

    @Case
    void aBufferIsFreeOnceItsFileIsClosed() throws IOException {
        try (SharedFolder folder = new SharedFolder(comm)) {
            Path path = folder.path.resolve("f");
            for (int steps = 0; steps < 6; steps++) {
                int[] values = new int[100_000];
                Arrays.fill(values, steps);
                try (MpiFile file = comm.open(path, CREATE, WRITE, TRUNCATE_EXISTING)) {
                    file.setView(
                            4000L * rank,
                            Type.INT,
                            Type.INT.contiguous(1000).resized(0, 4000L * size).commit());
                    file.nonblocking().writeAll(Buf.of(values)).release();
                    IntStream.range(0, steps).forEach(step -> comm.barrier());
                }
                Arrays.fill(values, -1);
                try (MpiFile file = comm.open(path)) {
                    file.readAt(4L * values.length * rank, Buf.of(values));
                    same(IntStream.of(values).distinct().toArray(), new int[] {steps});
                }
            }
        }
    }

    @Case
    void aFileIsReplacedOnlyIfEveryRankSucceeds() throws IOException {
        try (SharedFolder folder = new SharedFolder(comm)) {
            Path path = folder.file("state", new byte[] {42});
            Runnable failing = () -> comm.replaceFile(path, file -> {
                if (rank == size - 1) {
                    throw new MpiException(Reason.STATE, "the solver diverged");
                }
                file.writeAtAll(rank, Buf.of(new byte[1]));
            });
            refused(rank == size - 1 ? Reason.STATE : Reason.IO, "the solver diverged", failing);
            same(folder.read(path), new byte[] {42});
            same(folder.names(), List.of("state"));
            comm.replaceFile(path, file -> {
                file.writeAtAll(rank, Buf.of(new byte[1]));
                same(folder.read(path), new byte[] {42});
            });
            same(Files.readAllBytes(path), new byte[size]);
            same(folder.names(), List.of("state"));
        }
    }

    @Case
    void theSharesOfATextAreItsLines() throws IOException {
        List<String> pieces = List.of("\n", "\r\n", "\r", "a", "é", "日本", "word ", "x".repeat(9000));
        try (SharedFolder folder = new SharedFolder(comm)) {
            for (int trial = 0; trial < 60; trial++) {
                String text = common.ints(trial, 0, pieces.size() - (trial % 10 == 9 ? 0 : 1))
                        .mapToObj(pieces::get)
                        .collect(Collectors.joining());
                Path path = folder.file("text", ((trial % 4 == 1 ? "\uFEFF" : "") + text).getBytes(UTF_8));
                try (Stream<String> share = comm.lines(path)) {
                    List<List<String>> all =
                            comm.objects(new GenericType<List<String>>() {}).allGather(share.toList());
                    same(
                            all.stream().flatMap(List::stream).toList(),
                            text.lines().toList());
                }
            }
            try (Stream<String> share =
                    comm.lines(folder.file("even", "line\n".repeat(10 * size).getBytes(UTF_8)))) {
                same(share.count(), 10);
            }
            Path wide = folder.file("wide", "text".getBytes(StandardCharsets.UTF_16));
            refused(Reason.IO, "UTF-16", () -> comm.lines(wide));
            try (Stream<String> share =
                    comm.lines(folder.file("latin", "café\n".repeat(size).getBytes(StandardCharsets.ISO_8859_1)))) {
                refused(Reason.IO, "not UTF-8", () -> share.forEach(line -> {}));
            }
        }
    }
}
