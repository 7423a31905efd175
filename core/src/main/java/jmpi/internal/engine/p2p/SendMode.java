package jmpi.internal.engine.p2p;

/** What a send's caller does next, as far as the choice of a protocol depends on it. */
public enum SendMode {
    /** The sender may compute before it waits, so the receiver should be able to finish alone. */
    NONBLOCKING,
    /** The sender waits for the send, and so is there to answer a CTS. */
    BLOCKING,
    /** The sender must not see the send complete before a receive has matched it. */
    SYNCHRONOUS,

    /** The sender will change the buffer at once, so it sends a copy if it gets {@link MessageEngine#notSent}. */
    IMMEDIATE
}
