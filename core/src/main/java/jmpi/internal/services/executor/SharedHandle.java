package jmpi.internal.services.executor;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a program holds of a shared value. Only its id travels, and a worker's stream binds that to the worker's copy.
 */
public final class SharedHandle<T> implements Serializable {
    private static final long serialVersionUID = 1;

    final long id;
    final transient @Nullable SharedValue onManager;
    transient SharedValues.@Nullable Copy onWorker;

    public SharedHandle(SharedValue value) {
        this.id = value.id;
        this.onManager = value;
    }

    @SuppressWarnings({"unchecked", "NullAway"})
    public T get() {
        if (onManager == null && onWorker == null) {
            throw new IllegalStateException(
                    "a shared value works only on the manager that made it, and in that executor's tasks");
        }
        return (T) (onManager != null ? onManager.original() : onWorker.get());
    }

    public void close() {
        if (onManager != null) {
            onManager.close();
        }
    }
}
