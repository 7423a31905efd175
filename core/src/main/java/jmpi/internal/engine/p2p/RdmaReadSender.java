package jmpi.internal.engine.p2p;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import jmpi.Counter;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.stats.Counters;
import jmpi.internal.transport.registration.Fragment;
import jmpi.internal.transport.registration.FragmentPinner;
import jmpi.internal.transport.registration.RegistrationCache;
import jmpi.internal.transport.spi.RemoteWrites;

/**
 * The sender's half of a rendezvous by RDMA reads: it exposes fragments of a message, and frees them once they are
 * read. It sends nothing itself; {@link PacketSender} asks it for descriptors.
 */
final class RdmaReadSender {
    /** Fragments that a send exposes at once: enough to keep the link busy, and at most half of the pin budget. */
    private static final int MAX_FRAGMENTS_IN_PLACE = 4;

    private static final int MAX_FRAGMENTS_BOUNCED = 8;

    /** How much goes as packets when the receiver first asks for them. It doubles each time that it asks again. */
    private static final long FIRST_RESEND_BYTES = 256 << 10;

    /** One send's fragments that the receiver has not yet read. */
    static final class Exposed {
        private final ArrayDeque<Fragment> fragments = new ArrayDeque<>();

        /** Where in the message the first begins and the last ends. */
        private long start;

        private long end;
        private long resendBytes;
        private boolean isCountedInPlace;
        private boolean isCountedStaged;

        /** Up to here the message goes as packets, because no fragment could be had. */
        long packetsEnd;

        boolean isEmpty() {
            return fragments.isEmpty();
        }

        long end() {
            return end;
        }
    }

    private final FragmentPinner pinner;
    private final Counters counters;

    RdmaReadSender(RegistrationCache cache, Counters counters, Arena arena) {
        this.pinner = new FragmentPinner(cache, arena);
        this.counters = counters;
    }

    static Exposed exposedOf(Transfer send) {
        RendezvousState state = send.rendezvous();
        if (state.exposed == null) {
            state.exposed = new Exposed();
        }
        return state.exposed;
    }

    /**
     * Exposes the first fragments, writes their descriptors for the RTS, and returns the bytes written. If the RTS
     * found no room, a second call describes the same fragments.
     */
    int describeRts(Transfer send, long descriptors, int capacityBytes) {
        Exposed exposed = exposedOf(send);
        int length = 0;
        long start = 0;
        if (!exposed.isEmpty()) {
            for (Fragment fragment : exposed.fragments) {
                length += describe(fragment, start, descriptors + length);
                start += fragment.bytes();
            }
            return length;
        }
        exposed.end = 0;
        exposed.packetsEnd = 0;
        exposed.resendBytes = FIRST_RESEND_BYTES;
        exposed.isCountedInPlace = false;
        exposed.isCountedStaged = false;
        // A message that needs further fragments from this rank anyway starts sooner if its RTS describes only one.
        boolean wantsAll = pinner.fitsRts(send.memory, send.bytes);
        int more;
        do {
            more = expose(send, exposed.end, descriptors + length, true);
            length += more;
        } while (wantsAll
                && more > 0
                && exposed.end < send.bytes
                && length + FragmentDescriptor.MAX_BYTES <= capacityBytes);
        return length;
    }

    /**
     * Describes the fragment that follows what the receiver has been told of, and returns the length, or 0 for none.
     */
    int describeNext(Transfer send, long descriptor) {
        Exposed exposed = exposedOf(send);
        if (exposed.end > send.rendezvous().movedBytes) {
            return describe(exposed.fragments.getLast(), send.rendezvous().movedBytes, descriptor);
        }
        long start = send.rendezvous().movedBytes;
        if (exposed.fragments.peekLast() instanceof Fragment last
                && (exposed.fragments.size() >= (last.isBounced() ? MAX_FRAGMENTS_BOUNCED : MAX_FRAGMENTS_IN_PLACE)
                        || !pinner.mayPinAfter(last, send.memory, send.offset + start, send.bytes - start))) {
            return 0;
        }
        return expose(send, start, descriptor, false);
    }

    /** Frees the fragments that lie within the first {@code readBytes} of the message. */
    void onRead(Transfer send, long readBytes) {
        Exposed exposed = exposedOf(send);
        while (exposed.fragments.peekFirst() instanceof Fragment fragment
                && exposed.start + fragment.bytes() <= readBytes) {
            exposed.start += fragment.bytes();
            count(exposed, fragment.isBounced(), fragment.bytes());
            pinner.unpin(exposed.fragments.removeFirst());
        }
    }

    /** Frees all fragments, and goes on with packets from where the receiver stopped. */
    void rewind(Transfer send, long readBytes) {
        onRead(send, readBytes);
        Exposed exposed = exposedOf(send);
        if (readBytes > exposed.start) {
            count(exposed, exposed.fragments.getFirst().isBounced(), readBytes - exposed.start);
        }
        unpinAll(send);
        send.rendezvous().movedBytes = readBytes;
        exposed.end = readBytes;
        sendAsPackets(send, Math.min(exposed.resendBytes, send.bytes - readBytes));
        exposed.resendBytes *= 2;
    }

    void unpinAll(Transfer send) {
        while (!exposedOf(send).isEmpty()) {
            pinner.unpin(exposedOf(send).fragments.removeFirst());
        }
    }

    /** Lets the next bytes go as packets. */
    void sendAsPackets(Transfer send, long bytes) {
        exposedOf(send).packetsEnd = send.rendezvous().movedBytes + bytes;
        count(exposedOf(send), true, bytes);
    }

    private int expose(Transfer send, long start, long descriptor, boolean isRts) {
        Fragment fragment = pinner.pin(send.memory, send.offset + start, send.bytes - start, Integer.MAX_VALUE, isRts);
        if (fragment == null) {
            return 0;
        }
        int length = describe(fragment, start, descriptor);
        if (length == 0 || (fragment.isBounced() && !copyIn(send, start, fragment))) {
            pinner.unpin(fragment);
            return 0;
        }
        Exposed exposed = exposedOf(send);
        exposed.start = exposed.isEmpty() ? start : exposed.start;
        exposed.end = start + fragment.bytes();
        exposed.fragments.addLast(fragment);
        return length;
    }

    private static boolean copyIn(Transfer send, long start, Fragment fragment) {
        try {
            Memory.copy(
                    send.memory, send.offset + start, ContiguousMemory.ADDRESSES, fragment.address(), fragment.bytes());
            return true;
        } catch (IllegalStateException closed) {
            // The packet that goes instead meets the same exception, and tells the receiver.
            return false;
        }
    }

    private int describe(Fragment fragment, long start, long descriptor) {
        int keyBytes = pinner.packKey(fragment, descriptor + FragmentDescriptor.KEY, RemoteWrites.MAX_KEY_BYTES);
        FragmentDescriptor.putHeader(descriptor, start, fragment, keyBytes);
        return keyBytes == 0 ? 0 : FragmentDescriptor.KEY + keyBytes;
    }

    private void count(Exposed exposed, boolean isStaged, long bytes) {
        if (isStaged) {
            counters.add(Counter.STAGED_MESSAGES, exposed.isCountedStaged ? 0 : 1);
            counters.add(Counter.STAGED_BYTES, bytes);
            exposed.isCountedStaged = true;
        } else {
            counters.add(Counter.ZERO_COPY_MESSAGES, exposed.isCountedInPlace ? 0 : 1);
            counters.add(Counter.ZERO_COPY_BYTES, bytes);
            exposed.isCountedInPlace = true;
        }
    }
}
