package jmpi.internal.spi;

import java.io.IOException;

/** The job as its launcher knows it: enough for ranks to find each other before they can exchange messages. */
public interface Bootstrap {
    int rank();

    int size();

    /** Publishes text of any length, which others can read after the next {@link #barrier}. */
    void publish(String key, String value) throws IOException;

    void barrier() throws IOException;

    /** Returns what {@code rank} published under {@code key}. */
    String lookUp(int rank, String key) throws IOException;
}
