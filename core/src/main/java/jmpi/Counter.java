package jmpi;

/**
 * What {@link Statistics} counts for one rank. Messages are counted by their sender, those inside collectives included.
 * Later releases may add more.
 */
public enum Counter {
    /** Messages that went in one packet, with their envelope. */
    EAGER_MESSAGES,
    /** The bytes of those. */
    EAGER_BYTES,
    /** Messages that were copied once, straight between two buffers on one host. */
    SINGLE_COPY_MESSAGES,
    /** The bytes of those. */
    SINGLE_COPY_BYTES,
    /** Messages that UCX took straight from the registered send buffer, wholly or in part. */
    ZERO_COPY_MESSAGES,
    /** The bytes that went that way. */
    ZERO_COPY_BYTES,
    /** Messages that were copied into a pipeline of packets or of bounce buffers, wholly or in part. */
    STAGED_MESSAGES,
    /** The bytes that went that way. */
    STAGED_BYTES,
    /** Bytes that puts and gets moved through UCX straight to or from a pinned window, with no order to its rank. */
    ONE_SIDED_RDMA_BYTES,
    /** Collectives, or host-level stages of them, in which ranks read each other's memory and sent no messages. */
    DIRECT_COLLECTIVES,
    /** Times that the registration cache already had the memory. */
    CACHE_HITS,
    /** Times that it did not. */
    CACHE_MISSES,
    /** Registrations given up to make room. */
    CACHE_EVICTIONS,
    /** Registrations that the device refused. */
    CACHE_REFUSALS,
    /** The most registrations alive at once. */
    PEAK_CACHE_ENTRIES,
    /** The most bytes registered at once. */
    PEAK_REGISTERED_BYTES,
    /** The most bytes pinned at once: registrations on every device, and UCX's own pools. TCP pins nothing. */
    PEAK_PINNED_BYTES
}
