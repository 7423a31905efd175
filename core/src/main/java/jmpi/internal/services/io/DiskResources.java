package jmpi.internal.services.io;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** What a rank holds for an open file: its descriptor, a thread that waits for the disk, and stripes. */
final class DiskResources implements AutoCloseable {
    private final LocalFile file;
    private final List<Stripe> stripes = new ArrayList<>();
    private final ArrayDeque<Stripe> spareStripes = new ArrayDeque<>();
    private @Nullable ExecutorService thread;

    /** Used only by {@link #thread}. */
    private @Nullable Stripe threadsStripe;

    DiskResources(LocalFile file) {
        this.file = file;
    }

    Stripe takeStripe(int bytes) {
        while (spareStripes.pollLast() instanceof Stripe spare) {
            if (spare.capacity == bytes) {
                return spare;
            }
            stripes.remove(spare);
            spare.close();
        }
        stripes.add(new Stripe(bytes));
        return stripes.getLast();
    }

    void give(Stripe stripe) {
        spareStripes.addLast(stripe);
    }

    /** The thread takes one access at a time, so all of its accesses share a stripe. */
    Stripe threadsStripe() {
        threadsStripe = threadsStripe == null ? new Stripe(Striping.DEFAULT.bytes()) : threadsStripe;
        return threadsStripe;
    }

    boolean hasThread() {
        return thread != null;
    }

    void execute(Runnable step) {
        if (thread == null) {
            thread = Executors.newSingleThreadExecutor(
                    Thread.ofVirtual().name("jmpi-disk").factory());
        }
        thread.execute(step);
    }

    /** Closing again does nothing. */
    @Override
    public void close() throws IOException {
        // The thread reaches a stripe by its address, so it must end first.
        if (thread != null) {
            thread.close();
        }
        if (threadsStripe != null) {
            stripes.add(threadsStripe);
            threadsStripe = null;
        }
        stripes.forEach(Stripe::close);
        stripes.clear();
        file.close();
    }
}
