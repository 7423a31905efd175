package jmpi.tests.suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jmpi.Comm;

/** A temporary folder that all ranks of a case see. */
final class SharedFolder implements AutoCloseable {
    final Path path;
    private final Comm comm;

    SharedFolder(Comm comm) throws IOException {
        this.comm = comm;
        this.path = Path.of(comm.objects(String.class)
                .bcast(comm.rank() == 0 ? Files.createTempDirectory("jmpi-test").toString() : null, 0));
    }

    /** Collectively makes a file. */
    Path file(String name, byte[] content) throws IOException {
        comm.barrier();
        if (comm.rank() == 0) {
            Files.write(path.resolve(name), content);
        }
        comm.barrier();
        return path.resolve(name);
    }

    /** Collectively reads a file, without jmpi. */
    byte[] read(Path file) throws IOException {
        comm.barrier();
        byte[] content = Files.readAllBytes(file);
        comm.barrier();
        return content;
    }

    List<String> names() {
        comm.barrier();
        List<String> names = Stream.of(path.toFile().list()).sorted().toList();
        comm.barrier();
        return names;
    }

    @Override
    public void close() throws IOException {
        for (String name : names()) {
            if (comm.rank() == 0) {
                Files.delete(path.resolve(name));
            }
        }
        if (comm.rank() == 0) {
            Files.delete(path);
        }
    }
}
