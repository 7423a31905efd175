package jmpi.internal.startup.names;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import jmpi.internal.startup.settings.Setting;
import jmpi.internal.startup.settings.Settings;

/**
 * Published port names. Each jmpirun, or each rank without one, has an instance, and a look-up tries its own names
 * first. Otherwise the latest publication is read from a file that only this user can read:
 *
 * <pre>
 * jmpi-name 1      the format's version
 * MACHINE          the publisher's kernel and PID namespace
 * PID
 * PORT
 * </pre>
 */
public final class NameDirectory implements AutoCloseable {
    private static final String FORMAT = "jmpi-name 1";

    private final Path folder;
    private final Map<String, String> own = new HashMap<>();

    public NameDirectory(Settings settings) {
        this.folder = settings.nameDirectory();
    }

    public synchronized void publish(String service, String port) throws IOException {
        if (own.containsKey(service)) {
            throw new IOException("'" + service + "' is already published");
        }
        try {
            Files.createDirectories(folder);
            // createTempFile makes a file that only its owner can read, which protects the port's secret.
            Path draft = Files.createTempFile(folder, "draft", "");
            Files.move(Files.writeString(draft, entryFor(port)), fileOf(service), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new IOException(
                    "cannot publish in " + folder + " (" + e + "); set " + Setting.NAME_DIR.variable(), e);
        }
        own.put(service, port);
    }

    public synchronized void unpublish(String service) throws IOException {
        if (!(own.remove(service) instanceof String port)) {
            throw new IOException("this job has not published '" + service + "'");
        }
        if (read(service).equals(entryFor(port))) {
            Files.deleteIfExists(fileOf(service));
        }
    }

    public synchronized Optional<String> lookUp(String service) throws IOException {
        if (own.get(service) instanceof String port) {
            return Optional.of(port);
        }
        String entry = read(service);
        if (entry.isEmpty()) {
            return Optional.empty();
        }
        String[] lines = entry.split("\n", 4);
        if (lines.length < 4 || !lines[0].equals(FORMAT) || !lines[2].matches("\\d{1,18}")) {
            throw new IOException(fileOf(service) + " was not written by this version of jmpi");
        }
        boolean wasKilled = lines[1].equals(machine())
                && ProcessHandle.of(Long.parseLong(lines[2])).isEmpty();
        return wasKilled ? Optional.empty() : Optional.of(lines[3]);
    }

    @Override
    public synchronized void close() throws IOException {
        for (String service : List.copyOf(own.keySet())) {
            unpublish(service);
        }
    }

    private String read(String service) throws IOException {
        try {
            return Files.readString(fileOf(service));
        } catch (NoSuchFileException e) {
            return "";
        }
    }

    private Path fileOf(String service) {
        return folder.resolve(UUID.nameUUIDFromBytes(service.getBytes(UTF_8)).toString());
    }

    private static String entryFor(String port) throws IOException {
        return String.join(
                "\n", FORMAT, machine(), Long.toString(ProcessHandle.current().pid()), port);
    }

    private static String machine() throws IOException {
        return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
                + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
    }
}
