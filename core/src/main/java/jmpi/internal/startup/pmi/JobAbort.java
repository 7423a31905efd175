package jmpi.internal.startup.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.locks.LockSupport;
import jmpi.ffi.Descriptor;
import jmpi.internal.base.errors.FatalErrorHandler;

/** Ends a launched job over a throwable, also when the heap is too full to describe it. */
public final class JobAbort implements Thread.UncaughtExceptionHandler, FatalErrorHandler {
    /** Standard error. It is static because a {@link FileDescriptor} keeps every stream made from it reachable. */
    private static final FileOutputStream ERRORS = new FileOutputStream(FileDescriptor.err);

    private static final long MAX_DRAIN_NS = 1_000_000_000;
    private static final long DRAIN_POLL_NS = 1_000_000;

    private final Supervisor launcher;

    // halt() runs when the heap is full, so all that it needs is allocated and loaded in advance.
    private final Runtime runtime = Runtime.getRuntime();

    private final byte[] outOfMemoryMessage;

    public JobAbort(Supervisor launcher) {
        this.launcher = launcher;
        this.outOfMemoryMessage = ("jmpi: rank " + launcher.rank() + " ends the job: "
                        + OutOfMemoryError.class.getName()
                        + ", with too little Java heap left to say where; raise -Xmx\n")
                .getBytes(UTF_8);
        // This removes no hook. It loads the JDK's shutdown class now, which Runtime.halt needs.
        runtime.removeShutdownHook(Thread.currentThread());
    }

    /**
     * Prints why a rank aborts, under a launcher other than jmpirun. It then waits up to a second for the launcher to
     * read the output, since Hydra drops what is still in the pipe when it gets the abort.
     */
    public static void print(int rank, String cause) {
        System.out.flush();
        System.err.println("jmpi: rank " + rank + " " + cause);
        long startNs = System.nanoTime();
        while (new Descriptor(1).unreadBytes() + new Descriptor(2).unreadBytes() > 0
                && System.nanoTime() - startNs < MAX_DRAIN_NS) {
            LockSupport.parkNanos(DRAIN_POLL_NS);
        }
    }

    /** Aborts the job, since the other ranks would otherwise wait for this one for ever. */
    @Override
    public void uncaughtException(Thread thread, Throwable exception) {
        try {
            abort("threw in thread \"" + thread.getName() + "\": ", exception);
        } catch (OutOfMemoryError e) {
            halt();
        }
    }

    @Override
    public void onFatal(Throwable cause) {
        try {
            abort("cannot go on, because a jmpi call was cut short by ", cause);
        } catch (OutOfMemoryError e) {
            halt();
        }
    }

    private void abort(String introduction, Throwable cause) {
        StringWriter trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        launcher.abort(1, introduction + trace.toString().stripTrailing());
    }

    private void halt() {
        try {
            ERRORS.write(outOfMemoryMessage);
        } catch (IOException e) {
            // The launcher still reports the exit.
        } finally {
            runtime.halt(1);
        }
    }
}
