package jmpi.launcher.os;

import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** The launcher's standard streams, whether they are a terminal, a pipe or a file. */
public final class StandardStreams {
    private static final int INPUT_CHUNK_BYTES = 1 << 16;
    private static final Duration FOREGROUND_POLL = Duration.ofMillis(200);

    public final SharedOutputStream out = new SharedOutputStream("standard output", FileDescriptor.out, isTty(1));

    /** The same object as {@link #out} if both descriptors lead to one place, so that their lines cannot mix. */
    public final SharedOutputStream err =
            target(1).equals(target(2)) ? out : new SharedOutputStream("standard error", FileDescriptor.err, isTty(2));

    /** Prints a message of the launcher's own. */
    public void report(String message) {
        byte[] text = ("jmpirun: " + message.stripTrailing() + "\n").getBytes(System.err.charset());
        try {
            err.write(this, new byte[0], text);
        } catch (IOException e) {
            // There is nowhere left to say so.
        }
    }

    /** Waits for some standard input, and returns none at its end. */
    public byte[] read() {
        byte[] chunk = new byte[INPUT_CHUNK_BYTES];
        try {
            while (isTty(0) && Processes.isInBackground()) {
                LockSupport.parkNanos(FOREGROUND_POLL.toNanos());
            }
            return Arrays.copyOf(chunk, Math.max(0, System.in.read(chunk)));
        } catch (IOException e) {
            // Treat unreadable input, as under nohup, as ended.
            return new byte[0];
        }
    }

    private static boolean isTty(int descriptor) {
        String target = target(descriptor);
        return target.startsWith("/dev/pts/") || target.startsWith("/dev/tty");
    }

    private static String target(int descriptor) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
        } catch (IOException e) {
            return "closed";
        }
    }
}
