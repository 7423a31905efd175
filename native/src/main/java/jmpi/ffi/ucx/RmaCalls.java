package jmpi.ffi.ucx;

/** A worker's calls for remote memory. Those that start something return a request, as {@link UcpWorker} describes. */
public interface RmaCalls {
    /** Returns a peer's key in the form that {@link #put} takes, or 0 if it cannot be used. */
    long unpackKey(long endpoint, long packedAddress);

    void destroyKey(long key);

    long put(long endpoint, long registration, long address, long bytes, long key, long remoteAddress);

    /** Its request ends when the data is here. */
    long get(long endpoint, long registration, long address, long bytes, long key, long remoteAddress);

    /** Its request ends when all earlier puts are in the peer's memory. */
    long flush(long endpoint);
}
