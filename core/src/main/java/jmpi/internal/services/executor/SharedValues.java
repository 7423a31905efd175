package jmpi.internal.services.executor;

import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** One worker's copies of the shared values. */
final class SharedValues {
    /** A task's threads may all ask for it. A failure to make it is thrown to each, so that no task runs without it. */
    static final class Copy {
        final SharedValues owner;
        private @Nullable Callable<?> factory;
        private @Nullable Object value;
        private @Nullable Throwable failure;

        private Copy(SharedValues owner) {
            this.owner = owner;
        }

        synchronized @Nullable Object get() {
            try {
                value = factory == null ? value : factory.call();
            } catch (Throwable e) {
                failure = e;
            }
            factory = null;
            if (failure != null) {
                throw new IllegalStateException(
                        "this worker could not make a shared value, or run an initialiser: " + failure, failure);
            }
            return value;
        }
    }

    private final Map<Long, Copy> byId = new HashMap<>();
    private @Nullable Copy failedInitializer;

    /** For a worker in the manager's own JVM. */
    void addIfAbsent(SharedValue shared) {
        if (!byId.containsKey(shared.id)) {
            shared.needs.forEach(this::addIfAbsent);
            add(shared.id, shared.use, shared.chunks.iterator());
        }
    }

    void remove(long id) {
        byId.remove(id);
    }

    Copy get(long id) {
        return requireNonNull(byId.get(id), "a shared value that the task did not hold");
    }

    void checkInitialized() {
        if (failedInitializer != null) {
            var _ = failedInitializer.get();
        }
    }

    /** A chunk need only be valid until the next is taken. */
    void add(long id, SharedValue.Use use, Iterator<MemorySegment> chunks) {
        Copy copy = new Copy(this);
        byId.put(id, copy);
        try {
            Object decoded = TaskCodec.decode(streamOf(chunks), this);
            switch (use) {
                case VALUE -> copy.value = decoded;
                case FACTORY -> copy.factory = (Callable<?>) decoded;
                case INITIALIZER -> copy.value = ((Callable<?>) decoded).call();
            }
        } catch (Throwable e) {
            copy.failure = e;
            failedInitializer =
                    use == SharedValue.Use.INITIALIZER && failedInitializer == null ? copy : failedInitializer;
        }
    }

    private static InputStream streamOf(Iterator<MemorySegment> chunks) {
        return new InputStream() {
            private MemorySegment rest = MemorySegment.NULL;

            @Override
            public int read() {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] to, int offset, int most) {
                while (rest.byteSize() == 0 && chunks.hasNext()) {
                    rest = chunks.next();
                }
                int count = (int) Math.min(most, rest.byteSize());
                MemorySegment.copy(rest, ValueLayout.JAVA_BYTE, 0, to, offset, count);
                rest = rest.asSlice(count);
                return count == 0 && most > 0 ? -1 : count;
            }
        };
    }
}
