package jmpi.tests;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.SharedBuf;
import jmpi.ThreadLevel;
import jmpi.Type;
import jmpi.Window;

/** Opens and closes one-rank runtimes, and prints what the process holds before and after. */
public final class ManyRuntimes {
    private static final int RUNTIMES = 1000;

    private ManyRuntimes() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        // The JDK opens some files once.
        useOnce(0);
        System.out.println(awaitHoldings(false));
        for (int i = 0; i < RUNTIMES; i++) {
            useOnce(i);
        }
        System.out.println(awaitHoldings(false));
        System.out.println(readAfterClose());
        System.out.println(awaitHoldings(true));
    }

    private static void useOnce(int turn) {
        System.setProperty("jmpi.progress.thread", turn % 4 == 3 ? "1" : "0");
        try (Mpi mpi = Mpi.init(ThreadLevel.values()[turn % 3 + 1]);
                SharedBuf buffer = mpi.allocate(Type.LONG, 1 << 14);
                Comm copy = mpi.world().dup();
                Window window = copy.allocateWindow(Type.LONG, 1)) {
            copy.bsend(buffer, 0, 0);
            copy.recv(buffer, 0, 0);
            copy.allReduce(buffer, Op.SUM);
            window.lockAll();
            window.fetchAndOpLong(1, 0, 0, Op.MAX);
            window.unlockAll();
        }
    }

    /** Memory that the program has left open stays mapped for as long as it can be reached. */
    private static String readAfterClose() throws IOException {
        MemorySegment buffer;
        MemorySegment window;
        try (Mpi mpi = Mpi.init()) {
            buffer = mpi.allocate(Type.LONG, 1).segment().fill((byte) 1);
            window = mpi.world().allocateSharedWindow(Type.LONG, 1).segment().fill((byte) 2);
        }
        System.gc();
        return buffer.get(JAVA_BYTE, 0) + " " + window.get(JAVA_BYTE, 0);
    }

    /** Closing may go on in a thread of its own. The test's deadline bounds this. */
    private static String awaitHoldings(boolean collects) throws IOException, InterruptedException {
        while (Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().matches("jmpi-.*|Cleaner-.*"))) {
            if (collects) {
                System.gc();
            }
            Thread.sleep(10);
        }
        return holdings();
    }

    private static String holdings() throws IOException {
        return "mappings "
                + Files.readAllLines(Path.of("/proc/self/maps")).stream()
                        .filter(line -> line.contains("memfd:"))
                        .count()
                + ", descriptors " + Path.of("/proc/self/fd").toFile().list().length + ", threads "
                + Thread.getAllStackTraces().size() + ", handler " + Thread.getDefaultUncaughtExceptionHandler();
    }
}
