package jmpi.launcher;

import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The launcher's standard output and standard error, whether they lead to a terminal, a pipe or a file. */
final class Terminal {
    final LineSink out = new LineSink("standard output", FileDescriptor.out, isTty(1));

    /** The same sink if both lead to one place, so that their lines cannot mix there. */
    final LineSink err =
            target(1).equals(target(2)) ? out : new LineSink("standard error", FileDescriptor.err, isTty(2));

    /** Prints a message of the launcher's own. */
    void report(String message) {
        byte[] text = ("jmpirun: " + message.stripTrailing() + "\n").getBytes(System.err.charset());
        err.write(this, new byte[0], text, text.length);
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
