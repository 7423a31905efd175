package jmpi.internal.transport.spi;

import java.util.concurrent.CountDownLatch;

/**
 * A part of closing that waits for other ranks. It runs in a thread of its own that the JVM's exit joins. Closing thus
 * never blocks, and an exception that is unwinding the program reaches its handler and ends the job at once.
 */
public final class ShutdownTask extends Thread {
    private final Runnable work;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final Thread exitHook = new Thread(this::awaitEnd, "jmpi-exit");

    private ShutdownTask(Runnable work) {
        super("jmpi-close");
        this.work = work;
    }

    public static void begin(Runnable work) {
        if (Thread.currentThread() instanceof ShutdownTask) {
            work.run();
            return;
        }
        ShutdownTask leaving = new ShutdownTask(work);
        leaving.setDaemon(true);
        try {
            Runtime.getRuntime().addShutdownHook(leaving.exitHook);
        } catch (IllegalStateException exiting) {
            // The program closes in a shutdown hook of its own, which the exit waits for.
            work.run();
            return;
        }
        leaving.start();
    }

    @Override
    public void run() {
        try {
            work.run();
        } finally {
            ended.countDown();
        }
        try {
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException exiting) {
            // The hook is running, and ends with this thread.
        }
    }

    private void awaitEnd() {
        try {
            ended.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
