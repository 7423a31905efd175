package jmpi.internal.startup.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import jmpi.internal.base.errors.FatalErrorHandler;

/** Ends a launched job over a throwable, also when the heap is too full to describe it. */
public final class JobAbort implements Thread.UncaughtExceptionHandler, FatalErrorHandler {
    /** Each stream of a descriptor stays attached to it, so there is only one. */
    private static final FileOutputStream ERRORS = new FileOutputStream(FileDescriptor.err);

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
