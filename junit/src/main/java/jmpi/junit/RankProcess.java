package jmpi.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.ObjectOutputStream;
import java.io.PrintStream;
import java.util.Base64;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import jmpi.Mpi;
import jmpi.ThreadLevel;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * One rank of a {@link ProcessJob}. It gets lines on standard input, and marks its own among the test's output on
 * standard output.
 */
final class RankProcess {
    static final String MARK = "\0jmpi-junit:";

    /** The first letters of its lines: a text to all-gather, a serialised failure, where it is, and that it passed. */
    static final char GATHER = 'G';

    static final char FAILURE = 'F';
    static final char SITE = 'S';
    static final char PASSED = 'P';

    private static @Nullable RankProcess current;

    private final int rank;
    private final int size;
    private final PrintStream out = System.out;
    private final BlockingQueue<String> gathered = new LinkedBlockingQueue<>();
    private volatile Thread worker = Thread.currentThread();
    private volatile boolean hasFinished;

    private RankProcess(int rank, int size) {
        this.rank = rank;
        this.size = size;
    }

    /** The arguments are the rank, the size, the test's unique id and the folder of its temporary folders. */
    static void main(String[] args) {
        RankProcess process = new RankProcess(Integer.parseInt(args[0]), Integer.parseInt(args[1]));
        current = process;
        InputStream in = System.in;
        System.setIn(InputStream.nullInputStream());
        Thread.ofPlatform().daemon().start(() -> process.listen(in));
        Platform.execute(args[2], args[3], process);
        System.exit(0);
    }

    /** Returns null in the JVM that the user started. */
    static @Nullable RankProcess current() {
        return current;
    }

    void run(ThreadLevel level, Mpi.Body body) throws Throwable {
        worker = Thread.currentThread();
        try (Mpi mpi = Mpi.join(rank, size, level, this::allGather)) {
            try {
                body.run(mpi);
            } catch (Throwable e) {
                // Before closing, which makes the other ranks fail too.
                report(e);
                throw e;
            }
        }
        tell(PASSED, "");
        hasFinished = true;
        // What follows the test method may delete files that other ranks still use.
        var _ = allGather("finished");
    }

    private String[] allGather(String text) throws InterruptedException {
        tell(GATHER, text);
        return gathered.take().split(" ", -1);
    }

    private void listen(InputStream in) {
        new BufferedReader(new InputStreamReader(in, UTF_8)).lines().forEach(line -> {
            if (line.charAt(0) == GATHER) {
                gathered.add(line.substring(1));
            } else {
                tell(SITE, hasFinished ? "has finished" : site());
            }
        });
        // The JVM that started this one is gone.
        Runtime.getRuntime().halt(1);
    }

    private String site() {
        StackTraceElement[] stack = worker.getStackTrace();
        return Stream.of(stack)
                .filter(frame -> !frame.getClassName()
                        .matches("(java|jdk|sun)\\..*|j?mpi\\.[^.]+|jmpi\\.(internal|ffi|shm|tcp|ucx|junit)\\..*"))
                .findFirst()
                .map(frame -> "at " + frame)
                .orElse("starting");
    }

    private void report(Throwable failure) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
            objects.writeObject(failure);
        } catch (IOException notSerialisable) {
            Throwable copy = failure instanceof AssertionError
                    ? new AssertionError(failure.getMessage())
                    : new Exception(failure.toString());
            copy.setStackTrace(failure.getStackTrace());
            report(copy);
            return;
        }
        tell(FAILURE, Base64.getEncoder().encodeToString(bytes.toByteArray()));
    }

    private void tell(char kind, String text) {
        out.println(MARK + kind + text);
        out.flush();
    }

    /** It is apart so that tests on threads never load the launcher's classes, which they may not see. */
    private record Platform(RankProcess process) implements TestExecutionListener {
        static void execute(String test, String tempDirs, RankProcess process) {
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(DiscoverySelectors.selectUniqueId(test))
                                    .configurationParameters(SharedTempDirs.configuration(tempDirs))
                                    .build(),
                            new Platform(process));
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            result.getThrowable().ifPresent(process::report);
        }
    }
}
