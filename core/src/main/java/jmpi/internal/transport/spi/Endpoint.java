package jmpi.internal.transport.spi;

import jmpi.internal.base.memory.Memory;

/** A direct way to send to one peer on this host. A packet that it accepts needs no further polling to arrive. */
public interface Endpoint {
    /** As {@link Transport#trySend}, to a peer that has not been released. */
    boolean trySend(long control, long subject, Memory payload, long offset, int bytes);
}
