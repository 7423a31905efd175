package jmpi.internal.startup.runtime;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The ranks of this process, so that a thread that waits in a C MPI can keep their transfers going. */
public final class OpenRuntimes {
    private static final List<RankRuntime> OPEN = new CopyOnWriteArrayList<>();

    private OpenRuntimes() {}

    /** Advances each rank that the calling thread may call. */
    public static void progress() {
        for (RankRuntime runtime : OPEN) {
            runtime.progressIfAllowed();
        }
    }

    public static boolean isEmpty() {
        return OPEN.isEmpty();
    }

    static void add(RankRuntime runtime) {
        OPEN.add(runtime);
    }

    static void remove(RankRuntime runtime) {
        OPEN.remove(runtime);
    }
}
