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
    /** Each stream of a descriptor stays attached to it, so there is only one. */
    private static final FileOutputStream ERRORS = new FileOutputStream(FileDescriptor.err);

    private static final long MAX_DRAIN_NS = 1_000_000_000;
    private static final long DRAIN_POLL_NS = 1_000_000;

    private final Supervisor launcher;

    // All that the last resort needs is made, and its classes resolved, while there is memory.
    private final Runtime runtime = Runtime.getRuntime();

    private final byte[] outOfMemoryMessage;

    public JobAbort(Supervisor launcher) {
        this.launcher = launcher;
        this.outOfMemoryMessage = ("jmpi: rank " + launcher.rank() + " ends the job: "
                        + OutOfMemoryError.class.getName()
                        + ", with too little Java heap left to say where; raise -Xmx\n")
                .getBytes(UTF_8);
        // Halting needs the class behind the shutdown hooks.
        runtime.removeShutdownHook(Thread.currentThread());
    }

    /**
     * Tells the user why a rank ends a job of another launcher's. It waits until that has read the message, since Hydra
     * drops what is still in the pipe when it hears of the abort.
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

    /** Without it, one rank's exception would leave the others waiting for ever. */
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
