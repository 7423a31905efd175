package jmpi.bench;

/** Spreads successive repetitions over twice a cache's size, so that none finds its buffers in that cache. */
record OffCache(long cacheBytes, int lineBytes) {
    static final OffCache NONE = new OffCache(0, 1);

    /** Returns how far apart two repetitions' buffers start. */
    long strideBytes(long bytes) {
        return cacheBytes == 0 ? bytes : (Math.ceilDiv(bytes, lineBytes) + 1) * lineBytes;
    }

    /** Returns how many places a buffer takes turns in. */
    int places(long bytes, int repetitions) {
        return cacheBytes == 0 ? 1 : Math.clamp(Math.ceilDiv(2 * cacheBytes, strideBytes(bytes)), 1, repetitions);
    }
}
