package jmpi.internal.transport.registration;

import org.jspecify.annotations.Nullable;

/** A part of a message that the device can reach: where it lies in the user's buffer, or in a bounce buffer. */
public final class Fragment {
    @Nullable
    Registration entry;

    long address;
    long bytes;
    int bounceBuffer;
    boolean isRts;

    public long address() {
        return address;
    }

    public long bytes() {
        return bytes;
    }

    /** Tells whether its data has to be copied from or to the user's buffer. */
    public boolean isBounced() {
        return bounceBuffer != BounceBuffers.NONE;
    }
}
