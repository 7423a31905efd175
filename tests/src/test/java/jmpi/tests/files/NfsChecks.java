package jmpi.tests.files;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiFile;
import jmpi.Op;
import jmpi.Type;

/**
 * Runs in {@code dev/rdma-vm --nfs}, where neighbouring ranks use different clients. For each check it prints how many
 * tries were right on all ranks. With an argument it is a rank of a launched job.
 */
final class NfsChecks {
    private static final int RANKS = 5;
    private static final int TRIES = 5;

    /** Long enough for each rank to write its own, and no whole number of pages. */
    private static final int LONG_PIECE = (256 << 10) + 123;

    private interface Check {
        boolean isRight(Path path, byte value) throws Exception;
    }

    private final Comm world;
    private final int rank;
    private final int size;

    private NfsChecks(Comm world) {
        this.world = world;
        this.rank = world.rank();
        this.size = world.size();
    }

    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            Mpi.run(RANKS, mpi -> new NfsChecks(mpi.world()).checkAll());
        } else {
            try (Mpi mpi = Mpi.init()) {
                new NfsChecks(mpi.world()).checkAll();
            }
        }
    }

    private void checkAll() throws Exception {
        count("independent", TRIES, this::independentWritesShareAPage);
        count("holes", TRIES, this::aCollectiveWriteKeepsWhatLiesInItsHoles);
        count("shared", TRIES, this::linesSeesSharedPointerWrites);
        count("size", TRIES, this::sizesAreFresh);
        count("setSize", TRIES, this::setSizeKeepsLiveBytes);
        count("sync", TRIES, this::aReadAfterSyncSeesTheWrite);
        count("replaced", TRIES, this::aReplacedFileIsSeenAtOnce);
        count("rivals", TRIES, this::twoJobsReplaceOneFile);
        count("deleteOnClose", TRIES, this::aFileOutlastsRankZerosClose);
        count("checkpoint", 100, this::aCheckpointIsWhole);
    }

    private void count(String name, int tries, Check check) throws Exception {
        int right = 0;
        for (int attempt = 0; attempt < tries; attempt++) {
            Path path = Path.of("/nfs/" + rank % 2, name);
            right += world.allReduce(check.isRight(path, (byte) (1 + attempt)) ? 1 : 0, Op.MIN);
        }
        if (rank == 0) {
            System.out.println(name + ": " + right + " of " + tries);
        }
    }

    private boolean aCheckpointIsWhole(Path path, byte value) throws IOException {
        world.replaceFile(path, file -> file.writeAtAll((long) rank * LONG_PIECE, piece(LONG_PIECE, value + rank)));
        return rank != 0 || serverHasPieces(path, LONG_PIECE, value);
    }

    private boolean independentWritesShareAPage(Path path, byte value) throws IOException {
        MpiFile file = world.open(fresh(path, value), CREATE, WRITE);
        file.writeAt(rank * 100L, piece(100, value + rank));
        world.barrier();
        file.closeAll();
        return serverHasPieces(fresh(path, value), 100, value);
    }

    private boolean aCollectiveWriteKeepsWhatLiesInItsHoles(Path path, byte value) throws IOException {
        MpiFile file = world.open(fresh(path, value), CREATE, WRITE);
        file.setStripeBytes(64);
        file.setView(rank * 100L, Type.BYTE, Type.BYTE);
        file.writeAtAll(0, piece(50, value + rank));
        file.writeAt(50, piece(50, value + rank));
        file.closeAll();
        return serverHasPieces(fresh(path, value), 100, value);
    }

    private boolean linesSeesSharedPointerWrites(Path path, byte value) {
        try (MpiFile file = world.open(fresh(path, value), CREATE, WRITE)) {
            for (int line = 0; line < 4; line++) {
                file.writeShared(Buf.of("a line\n".getBytes()));
            }
        }
        try (Stream<String> lines = world.lines(fresh(path, value))) {
            return world.allReduce(lines.filter("a line"::equals).count(), Op.SUM) == 4L * size;
        }
    }

    private boolean sizesAreFresh(Path path, byte value) {
        try (MpiFile file = world.open(fresh(path, value), CREATE, READ, WRITE)) {
            boolean wasEmpty = file.size() == 0;
            writeOnRankOne(file, value);
            long found = file.size();
            long read = file.readAtAll(0, Buf.of(new byte[200])).count();
            return wasEmpty && found == 100 && read == 100;
        }
    }

    private boolean setSizeKeepsLiveBytes(Path path, byte value) throws IOException {
        MpiFile file = world.open(fresh(path, value), CREATE, WRITE);
        boolean wasEmpty = file.size() == 0;
        writeOnRankOne(file, value);
        file.setSize(50);
        file.closeAll();
        return wasEmpty && Arrays.equals(onServer(fresh(path, value)), filled(50, value));
    }

    private boolean aReadAfterSyncSeesTheWrite(Path path, byte value) {
        try (MpiFile file = world.open(path, CREATE, READ, WRITE)) {
            byte[] found = new byte[100];
            file.readAt(0, Buf.of(found));
            writeOnRankOne(file, value);
            file.readAt(0, Buf.of(found));
            return Arrays.equals(found, filled(100, value));
        }
    }

    /** An open handle keeps the old file alive, and the first look makes a client remember that there is none. */
    private boolean aReplacedFileIsSeenAtOnce(Path path, byte value) throws IOException {
        Path name = fresh(path, value);
        boolean wasMissing = !Files.exists(name);
        world.replaceFile(name, file -> file.writeAtAll(rank, piece(1, 0)));
        try (MpiFile old = world.open(name)) {
            world.replaceFile(name, file -> file.writeAtAll(rank * 2L, piece(2, value)));
            byte[] plain = Files.readAllBytes(name);
            try (MpiFile file = world.open(name)) {
                return wasMissing && file.size() == 2L * size && Arrays.equals(plain, filled(2 * size, value));
            }
        }
    }

    /** Each client replaces the file while the other's draft exists. */
    private boolean twoJobsReplaceOneFile(Path path, byte value) throws IOException {
        try (Comm job = world.split(rank % 2, 0)) {
            if (rank % 2 == 1) {
                world.barrier();
            }
            job.replaceFile(path, file -> {
                if (rank % 2 == 0) {
                    world.barrier();
                }
                file.writeAt(0, piece(100, value + rank % 2));
                world.barrier();
                if (rank % 2 == 1) {
                    world.barrier();
                }
            });
            if (rank % 2 == 0) {
                world.barrier();
            }
        }
        world.barrier();
        return Arrays.equals(onServer(path), filled(100, value + 1));
    }

    private boolean aFileOutlastsRankZerosClose(Path path, byte value) {
        MpiFile file = world.open(path, CREATE, READ, WRITE, DELETE_ON_CLOSE);
        boolean isRight = file.size() == 0;
        world.barrier();
        if (rank % 2 == 0) {
            file.close();
        }
        world.barrier();
        if (rank % 2 == 1) {
            byte[] found = new byte[100];
            isRight &= Files.exists(Path.of("/nfs/server").resolve(path.getFileName()));
            file.writeAt(0, piece(100, value));
            file.readAt(0, Buf.of(found));
            file.closeAll();
            isRight &= Arrays.equals(found, filled(100, value)) && !Files.exists(path);
        }
        return isRight;
    }

    private void writeOnRankOne(MpiFile file, byte value) {
        world.barrier();
        if (rank == 1) {
            file.writeAt(0, piece(100, value));
        }
        file.sync();
    }

    private boolean serverHasPieces(Path path, int bytes, byte first) throws IOException {
        byte[] wanted = new byte[size * bytes];
        for (int writer = 0; writer < size; writer++) {
            Arrays.fill(wanted, writer * bytes, (writer + 1) * bytes, (byte) (first + writer));
        }
        return Arrays.equals(onServer(path), wanted);
    }

    private static byte[] onServer(Path path) throws IOException {
        return Files.readAllBytes(Path.of("/nfs/server").resolve(path.getFileName()));
    }

    private static Path fresh(Path path, byte value) {
        return Path.of(path + "-" + value);
    }

    private static Buf piece(int bytes, int value) {
        return Buf.of(filled(bytes, value));
    }

    private static byte[] filled(int bytes, int value) {
        byte[] array = new byte[bytes];
        Arrays.fill(array, (byte) value);
        return array;
    }
}
