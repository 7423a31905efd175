package jmpi.internal.p2p;

/** A failed call cannot get its buffer back from a peer. It is no {@code MpiException}, and so fails the job. */
final class StuckTransferException extends RuntimeException {
    private static final long serialVersionUID = 1;

    StuckTransferException(int peer, Throwable cause) {
        super(
                "a call failed while world rank " + peer
                        + " could still reach its buffer, and that rank does not answer",
                cause);
    }
}
