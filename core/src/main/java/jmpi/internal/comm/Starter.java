package jmpi.internal.comm;

import jmpi.internal.engine.operation.PendingOperation;

/** Starts a persistent request whose arguments have been checked. */
public interface Starter {
    PendingOperation start();
}
