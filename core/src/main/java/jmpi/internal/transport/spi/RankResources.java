package jmpi.internal.transport.spi;

import java.lang.foreign.Arena;
import java.lang.ref.Cleaner;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/**
 * The native memory, descriptors, mappings and handlers of one rank. They are released when the last holder has closed
 * it: the runtime, and a network transport that is still disconnecting. Mappings may last longer, since the program can
 * still read the buffers that it has not closed.
 */
public final class RankResources implements AutoCloseable {
    private final Arena arena = Arena.ofShared();
    private final ArrayDeque<AutoCloseable> owned = new ArrayDeque<>();
    private final ArrayDeque<AutoCloseable> mappings = new ArrayDeque<>();
    private int holders = 1;
    private int mappingHolders = 1;

    /** Made only if an object delays the release of resources. The cleaner's thread ends after its last task. */
    private @Nullable Cleaner cleaner;

    public Arena arena() {
        return arena;
    }

    public synchronized void closeWithRank(AutoCloseable resource) {
        owned.push(resource);
    }

    public synchronized void closeWithLastView(AutoCloseable mapping) {
        mappings.push(mapping);
    }

    /** Closes a descriptor or a mapping before its time. */
    public synchronized void closeNow(AutoCloseable resource) {
        if (remove(owned, resource) || remove(mappings, resource)) {
            closeAll(new ArrayDeque<>(List.of(resource)));
        }
    }

    /** Adds a holder, who must {@link #close} once. */
    public synchronized void retain() {
        holders++;
    }

    public synchronized void keepMappedWhileReachable(Object view) {
        mappingHolders++;
        cleaner().register(view, this::releaseMappings);
    }

    /** As {@link #close}, once an object has been collected. */
    public synchronized void releaseWhenUnreachable(Object user) {
        cleaner().register(user, this::close);
    }

    @Override
    public synchronized void close() {
        if (--holders == 0) {
            closeAll(owned);
            arena.close();
            releaseMappings();
        }
    }

    private synchronized void releaseMappings() {
        if (--mappingHolders == 0) {
            closeAll(mappings);
            cleaner = null;
        }
    }

    private Cleaner cleaner() {
        if (cleaner == null) {
            cleaner = Cleaner.create();
        }
        return cleaner;
    }

    /** Removes by identity, because the first call of a record's {@code equals} links slowly and delays a recovery. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean remove(ArrayDeque<AutoCloseable> resources, AutoCloseable wanted) {
        for (Iterator<AutoCloseable> each = resources.iterator(); each.hasNext(); ) {
            if (each.next() == wanted) {
                each.remove();
                return true;
            }
        }
        return false;
    }

    private static void closeAll(ArrayDeque<AutoCloseable> resources) {
        while (!resources.isEmpty()) {
            try {
                resources.pop().close();
            } catch (Exception e) {
                throw new MpiException(
                        MpiException.Reason.SYSTEM, "cannot release this rank's resources: " + e.getMessage(), e);
            }
        }
    }
}
