package jmpi.internal.engine.fault;

import jmpi.internal.base.process.ProcessId;
import jmpi.internal.engine.operation.PendingOperation;

/** The packets that this package has the engine send. Those for a released peer are dropped. */
public interface FaultPackets {
    void sendDeath(int peer, ProcessId dead);

    void sendRevoke(int peer, long communicator);

    /** The result is done when the packet has left. */
    PendingOperation sendAgreement(int peer, long communicator, byte[] message);

    /** Bypasses the engine's queues, whose state may be damaged, and tells whether there was room. */
    boolean trySendAbort(int peer, byte[] message);
}
