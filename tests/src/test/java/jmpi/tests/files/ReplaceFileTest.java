package jmpi.tests.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.ffi.LinuxFiles;
import jmpi.tests.Job;
import jmpi.tests.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What {@code replaceFile} keeps of its target, and how it fails. */
@Timeout(60)
class ReplaceFileTest {
    private static final int RANKS = 5;
    private static final String ACL = "system.posix_acl_access";

    @TempDir
    Path folder;

    @Test
    void theDraftIsPrivateAndTheResultHasTheTargetsMode() throws IOException {
        Path path = Files.writeString(folder.resolve("state"), "old");
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("r--r-----"));
        Mpi.run(
                RANKS,
                mpi -> mpi.world().replaceFile(path, file -> {
                    try (Stream<Path> all = Files.list(folder)) {
                        assertThat(all.map(ReplaceFileTest::modeOf))
                                .containsExactlyInAnyOrder("r--r-----", "rw-------");
                    }
                }));
        assertThat(modeOf(path)).isEqualTo("r--r-----");
    }

    @Test
    void theOwnerIsKept() throws IOException {
        Needs.that(System.getProperty("user.name").equals("root"), "root");
        Path path = Files.writeString(folder.resolve("state"), "old");
        Files.setAttribute(path, "unix:uid", 1234);
        Files.setAttribute(path, "unix:gid", 4321);
        replace(path);
        assertThat(Files.readAttributes(path, "unix:uid,gid").values()).containsExactlyInAnyOrder(1234, 4321);
    }

    @Test
    void anAccessListIsKeptAndNoneIsInherited() throws IOException {
        Path listed = Files.writeString(folder.resolve("listed"), "old");
        Path plain = Files.writeString(folder.resolve("plain"), "old");
        LinuxFiles.setAttribute(listed, ACL, aclThatLetsRead(1234));
        LinuxFiles.setAttribute(folder, "system.posix_acl_default", aclThatLetsRead(4321));
        replace(listed);
        replace(plain);
        assertThat(LinuxFiles.attribute(listed, ACL)).isEqualTo(aclThatLetsRead(1234));
        assertThat(LinuxFiles.attribute(plain, ACL)).isEmpty();
    }

    @Test
    void symbolicLinksAreKeptEvenIfTheyDangle() throws IOException {
        Path inner = Files.createSymbolicLink(folder.resolve("inner"), Path.of("state"));
        Path outer = Files.createSymbolicLink(folder.resolve("outer"), Path.of("inner"));
        replace(outer);
        replace(outer);
        assertThat(outer).isSymbolicLink();
        assertThat(inner).isSymbolicLink();
        assertThat(folder.resolve("state")).hasContent("new");
    }

    @Test
    void whatCannotBeKeptIsRefused() throws IOException {
        Path fifo = folder.resolve("fifo");
        Job.command(Path.of("mkfifo"), fifo.toString()).run().assertSuccess();
        Path hard = Files.createLink(folder.resolve("hard"), Files.writeString(folder.resolve("state"), "old"));
        Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
        assertThatThrownBy(() -> replace(fifo)).hasMessageContaining("not a regular file");
        assertThatThrownBy(() -> replace(hard)).hasMessageContaining("hard links");
        assertThatThrownBy(() -> replace(loop)).hasMessageContaining("Too many levels");
        assertThatThrownBy(() -> replace(Path.of("/"))).hasMessageContaining("Is a directory");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("fifo", "hard", "state", "loop");
        assertThat(hard).hasContent("old");
    }

    @Test
    void theLongestNameIsReplaced() {
        Path path = folder.resolve("x".repeat(255));
        replace(path);
        assertThat(path).hasContent("new");
    }

    /** Without its capabilities, not even root can list such a folder. */
    @Test
    void theFolderIsNotListedAndAKilledJobsDraftsAreDeleted() throws IOException {
        Files.createFile(folder.resolve(".state.jmpi-0"));
        Files.createFile(folder.resolve(".state.jmpi-1"));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("-wx------"));
        Job job = Job.java(ReplaceFileTest.Once.class, folder.resolve("state").toString());
        if (System.getProperty("user.name").equals("root")) {
            job.under(Needs.program("setpriv").toString(), "--bounding-set", "-dac_override,-dac_read_search");
        }
        job.run().assertSuccess();
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        assertThat(folder.toFile().list()).containsExactly("state");
    }

    @Test
    void twoJobsMayReplaceOnePathAtOnce() {
        Path path = folder.resolve("state");
        Mpi.run(
                RANKS,
                mpi -> mpi.world().replaceFile(path, file -> {
                    if (mpi.world().rank() == 0) {
                        file.write(Buf.of("the ".getBytes()));
                        replace(path);
                        assertThat(path).hasContent("new");
                        file.write(Buf.of("last".getBytes()));
                    }
                }));
        assertThat(path).hasContent("the last");
        assertThat(folder.toFile().list()).containsExactly("state");
    }

    /** The other ranks wait outside jmpi, in a call on the draft, or in a call on the communicator. */
    @Test
    void aWriterThatThrowsWaitsForNobody() throws IOException {
        Path path = Files.writeString(folder.resolve("state"), "old");
        CountDownLatch thrown = new CountDownLatch(1);
        Mpi.run(RANKS, mpi -> {
            Comm world = mpi.world();
            Throwable failure = catchThrowable(() -> world.replaceFile(path, file -> {
                switch (world.rank()) {
                    case 0 -> thrown.await();
                    case 1 -> throw new IOException("diverged");
                    case 2 -> file.sync();
                    case 3 -> world.recv(Buf.of(new int[1]), 2, 0);
                    default -> {}
                }
            }));
            assertThat(failure)
                    .isInstanceOf(world.rank() == 1 ? IOException.class : MpiException.class)
                    .hasMessageContaining("diverged");
            if (world.rank() == 1) {
                assertThat(folder.toFile().list()).containsExactly("state");
            } else if (world.rank() == 2) {
                world.send(Buf.of(new int[1]), 3, 0);
                thrown.countDown();
            }
            world.barrier();
        });
        assertThat(path).hasContent("old");
    }

    @Test
    void anAbortedJobLeavesNoDraft() {
        assertThatThrownBy(() -> Mpi.run(
                        RANKS,
                        mpi -> mpi.world().replaceFile(folder.resolve("state"), file -> {
                            if (mpi.world().rank() == 1) {
                                mpi.abort(3, "diverged");
                            }
                            mpi.world().barrier();
                        })))
                .hasMessageContaining("diverged");
        assertThat(folder).isEmptyDirectory();
    }

    static final class Once {
        private Once() {}

        public static void main(String[] args) {
            replace(Path.of(args[0]));
        }
    }

    private static void replace(Path path) {
        Mpi.run(RANKS, mpi -> mpi.world().replaceFile(path, file -> file.writeAtAll(0, Buf.of("new".getBytes()))));
    }

    /** The kernel's format: a version, and then a tag, permissions and an id for each entry. */
    private static byte[] aclThatLetsRead(int user) {
        ByteBuffer acl = ByteBuffer.allocate(44).order(ByteOrder.LITTLE_ENDIAN).putInt(2);
        for (int[] entry : new int[][] {{1, 6, -1}, {2, 4, user}, {4, 0, -1}, {16, 4, -1}, {32, 0, -1}}) {
            acl.putShort((short) entry[0]).putShort((short) entry[1]).putInt(entry[2]);
        }
        return acl.array();
    }

    private static String modeOf(Path path) {
        try {
            return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
