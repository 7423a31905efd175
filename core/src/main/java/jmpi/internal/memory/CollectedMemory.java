package jmpi.internal.memory;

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
 * Native memory that only the garbage collector frees: direct NIO buffers and automatic arenas. Whoever holds one of
 * these keeps the memory alive; its {@link Lifetime} alone does not.
 *
 * @param scope the one among equal scopes whose collection ends the lifetime
 */
public record CollectedMemory(MemorySegment.Scope scope, Lifetime lifetime) {
    private static final Set<Class<?>> SCOPE_CLASSES = scopeClasses();
    private static final Map<MemorySegment.Scope, Watch> BY_SCOPE = new WeakHashMap<>();
    private static final Set<Watch> WATCHES = new HashSet<>();
    private static final ReferenceQueue<MemorySegment.Scope> COLLECTED = new ReferenceQueue<>();

    private static final class Watch extends WeakReference<MemorySegment.Scope> {
        final Lifetime lifetime = new Lifetime();

        Watch(MemorySegment.Scope scope) {
            super(scope, COLLECTED);
        }
    }

    /** Returns null for memory that can be closed, that a device may not write, or whose lifetime is unknown. */
    static synchronized @Nullable CollectedMemory behind(MemorySegment segment) {
        MemorySegment.Scope scope = segment.scope();
        if (!segment.isNative()
                || segment.isMapped()
                || segment.isReadOnly()
                || !SCOPE_CLASSES.contains(scope.getClass())) {
            return null;
        }
        endCollected();
        Watch watch = BY_SCOPE.get(scope);
        MemorySegment.Scope first = watch == null ? null : watch.get();
        if (watch == null || first == null) {
            first = scope;
            watch = new Watch(scope);
            BY_SCOPE.put(scope, watch);
            WATCHES.add(watch);
        }
        return new CollectedMemory(first, watch.lifetime);
    }

    /** Ends the lifetimes of the memory that has been collected. */
    public static synchronized void endCollected() {
        while (COLLECTED.poll() instanceof Watch watch) {
            WATCHES.remove(watch);
            watch.lifetime.end();
        }
    }

    /** No method tells whether a scope can be closed. A JDK that gave both kinds one class would only cost speed. */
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
