package jmpi.internal.engine.p2p;

import jmpi.ffi.RawMemory;
import jmpi.internal.transport.registration.Fragment;
import jmpi.internal.transport.spi.RemoteWrites;

/**
 * Tells a receiver how to read one fragment of a message.
 *
 * <pre>
 * | offset in the message : 64 | address : 64 | bytes : 32 | key's bytes : 32 | key ...
 * </pre>
 */
final class FragmentDescriptor {
    static final int KEY = 24;
    static final int MAX_BYTES = KEY + RemoteWrites.MAX_KEY_BYTES;

    private static final int ADDRESS = 8;
    private static final int BYTES = 16;
    private static final int KEY_BYTES = 20;

    private FragmentDescriptor() {}

    static void putHeader(long descriptor, long start, Fragment fragment, int keyBytes) {
        RawMemory.putLong(descriptor, start);
        RawMemory.putLong(descriptor + ADDRESS, fragment.address());
        RawMemory.putInt(descriptor + BYTES, Math.toIntExact(fragment.bytes()));
        RawMemory.putInt(descriptor + KEY_BYTES, keyBytes);
    }

    static long start(long descriptor) {
        return RawMemory.getLong(descriptor);
    }

    static long address(long descriptor) {
        return RawMemory.getLong(descriptor + ADDRESS);
    }

    static int bytes(long descriptor) {
        return RawMemory.getInt(descriptor + BYTES);
    }

    static int keyBytes(long descriptor) {
        return RawMemory.getInt(descriptor + KEY_BYTES);
    }
}
