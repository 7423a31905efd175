package jmpi.internal.startup.pmi;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;

/** Stands in for the launcher of a program that was started by plain {@code java}: a job of one rank. */
final class NoLauncher implements Launcher {
    private final Map<String, String> published = new HashMap<>();

    @Override
    public int rank() {
        return 0;
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public void publish(String key, String value) {
        published.put(key, value);
    }

    @Override
    public void barrier() {}

    @Override
    public String lookUp(int rank, String key) {
        return requireNonNull(published.get(key), key);
    }

    @Override
    public boolean isLaunched() {
        return false;
    }

    @Override
    public void finish() {}
}
