package jmpi.internal.spi;

/**
 * A part of closing that waits for other ranks. It runs in a thread of its own that the JVM's exit joins. Closing thus
 * never blocks, and an exception that is unwinding the program reaches its handler and ends the job at once.
 */
public final class ShutdownTask extends Thread {
    private final Runnable work;
    private final Thread exitHook = new Thread(this::awaitEnd, "jmpi-exit");

    private ShutdownTask(Runnable work) {
        super("jmpi-close");
        this.work = work;
    }

    public static void begin(Runnable work) {
        if (Thread.currentThread() instanceof ShutdownTask) {
            // The exit may have begun, and then takes no more hooks.
            work.run();
            return;
        }
        ShutdownTask leaving = new ShutdownTask(work);
        leaving.setDaemon(true);
        // The hook must not be removed before it is added.
        synchronized (leaving.exitHook) {
            leaving.start();
            Runtime.getRuntime().addShutdownHook(leaving.exitHook);
        }
    }

    @Override
    public void run() {
        work.run();
        try {
            synchronized (exitHook) {
                Runtime.getRuntime().removeShutdownHook(exitHook);
            }
        } catch (IllegalStateException exiting) {
            // The hook is running, and ends with this thread.
        }
    }

    private void awaitEnd() {
        try {
            join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
