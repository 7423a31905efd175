package jmpi.internal.transport.spi;

import jmpi.internal.base.memory.Memory;

/** The way to one peer on this host, for a caller that sends to it often. What it takes has left. */
public interface Endpoint {
    /** As {@link Transport#trySend}, to a peer that has not been released. */
    boolean trySend(long control, long subject, Memory payload, long offset, int bytes);
}
