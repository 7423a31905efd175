package jmpi.internal.base.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One rank's lifetimes of native memory that only the garbage collector frees: direct NIO buffers and automatic arenas.
 */
public final class CollectedMemory {
    private static final Set<Class<?>> SCOPE_CLASSES = scopeClasses();

    private final Map<MemorySegment.Scope, Watch> byScope = new WeakHashMap<>();
    private final Set<Watch> watches = new HashSet<>();
    private final ReferenceQueue<MemorySegment.Scope> collected = new ReferenceQueue<>();

    /**
     * The look-up result that a {@link ContiguousMemory} caches. It holds the scope strongly, so the lifetime cannot
     * end while that memory is reachable.
     *
     * @param scope the one among equal scopes whose collection ends the lifetime
     */
    record Anchor(Object registry, MemorySegment.Scope scope, Lifetime lifetime) {}

    private static final class Watch extends WeakReference<MemorySegment.Scope> {
        final Lifetime lifetime = new Lifetime();

        Watch(MemorySegment.Scope scope, ReferenceQueue<MemorySegment.Scope> queue) {
            super(scope, queue);
        }
    }

    /** As {@link Memory#lifetime}, also for memory that the collector owns. */
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Lifetime lifetimeOf(Memory memory) {
        if (!(memory instanceof ContiguousMemory flat && flat.collectedSegment() instanceof MemorySegment segment)) {
            return memory.lifetime();
        }
        Anchor anchor = flat.anchor;
        if (anchor == null || anchor.registry != collected) {
            anchor = anchorOf(segment.scope());
            flat.anchor = anchor;
        }
        return anchor.lifetime;
    }

    /** Ends the lifetimes of the memory that has been collected. */
    public void endCollected() {
        while (collected.poll() instanceof Watch watch) {
            watches.remove(watch);
            watch.lifetime.end();
        }
    }

    /** Returns false for memory that can be closed, that a device may not write, or whose lifetime is unknown. */
    static boolean owns(MemorySegment segment) {
        return segment.isNative()
                && !segment.isMapped()
                && !segment.isReadOnly()
                && SCOPE_CLASSES.contains(segment.scope().getClass());
    }

    private Anchor anchorOf(MemorySegment.Scope scope) {
        endCollected();
        Watch watch = byScope.get(scope);
        MemorySegment.Scope first = watch == null ? null : watch.get();
        if (watch == null || first == null) {
            first = scope;
            watch = new Watch(scope, collected);
            byScope.put(scope, watch);
            watches.add(watch);
        }
        return new Anchor(collected, first, watch.lifetime);
    }
    /**
     * Returns the classes of the scopes that only the collector ends, since no JDK method tells them from closable
     * ones. A class that serves both kinds is left out, which only costs speed.
     */
    private static Set<Class<?>> scopeClasses() {
        Set<Class<?>> classes = new HashSet<>();
        classes.add(Arena.ofAuto().scope().getClass());
        classes.add(MemorySegment.ofBuffer(ByteBuffer.allocateDirect(1)).scope().getClass());
        try (Arena shared = Arena.ofShared();
                Arena confined = Arena.ofConfined()) {
            // The global scope says nothing about a lifetime: reinterpret gives it to any address.
            for (Arena other : List.of(shared, confined, Arena.global())) {
                classes.remove(other.scope().getClass());
            }
        }
        return classes;
    }
}
