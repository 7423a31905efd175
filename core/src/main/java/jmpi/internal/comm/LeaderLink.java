package jmpi.internal.comm;

/** How the leaders of two groups that have no common communicator talk. */
public interface LeaderLink extends AutoCloseable {
    /** Waits for the other leader's call, and returns its text. */
    String exchange(String own);

    @Override
    default void close() {}
}
