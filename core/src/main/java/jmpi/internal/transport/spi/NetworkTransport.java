package jmpi.internal.transport.spi;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.ProcessTable;
import org.jspecify.annotations.Nullable;

/** The transport between hosts. It never sleeps by itself: the host's transport watches its descriptor. */
public interface NetworkTransport extends AutoCloseable {
    /** What {@link #prepareToSleep} returns when there is work to do. */
    int STAY_AWAKE = -1;

    /** What {@link #prepareToSleep} returns if it has no descriptor, so that only {@link #maxSleepNs} ends a sleep. */
    int NO_DESCRIPTOR = -2;

    /** Found by {@link java.util.ServiceLoader}. */
    interface Provider {
        /** Returns its word in {@code JMPI_TRANSPORT}. */
        String name();

        /**
         * Tells, without loading anything, why {@code JMPI_TRANSPORT=auto} should skip this transport. An empty string
         * skips it without telling the user.
         */
        default Optional<String> whyUnsuited() {
            return Optional.empty();
        }

        /** Tells whether the user's settings ask for this transport, so that a failure to open it fails the job. */
        default boolean isDemanded() {
            return false;
        }

        /**
         * Opens this rank's end and publishes its address, without waiting for other ranks. A barrier follows.
         *
         * @throws IOException with a message that tells the user what to do
         */
        NetworkTransport open(Bootstrap job, ProcessTable processes, TransportOptions options, RankResources resources)
                throws IOException;

        /** Opens the devices and closes them again. It is empty for a transport that chooses none. */
        default Optional<Findings> probe(TransportOptions options) throws IOException {
            return Optional.empty();
        }
    }

    /** What a rank on this host would use: the library's version, and each transport with its device. */
    record Findings(String version, List<String> transports, Optional<String> fallbackReason) {}

    /** As {@link Transport#maxPayloadBytes}. */
    int maxPayloadBytes();

    /** As {@link Transport#maxFragmentBytes}. */
    int maxFragmentBytes();

    /** As {@link Transport#trySend}. */
    boolean trySend(int peer, long control, long subject, Memory payload, long offset, int bytes);

    /** As {@link Transport#haveLeft}. */
    boolean haveLeft(int peer);

    /** As {@link Transport#poll}. */
    boolean poll(PacketSink sink);

    /** Follows a poll in which nothing happened. Returns a descriptor that the next event makes readable. */
    int prepareToSleep();

    /** Returns how long a rank may sleep, which is short if the descriptor misses events. */
    default long maxSleepNs() {
        return Long.MAX_VALUE;
    }

    /** Follows each {@link #prepareToSleep}, slept or not. */
    void afterSleep();

    /** As {@link Transport#whyGone}. */
    @Nullable
    String whyGone(int peer);

    /** As {@link Transport#isKnownGone}. */
    boolean isKnownGone(int peer);

    /** As {@link Transport#hasDied}. */
    default boolean hasDied(int peer) {
        return false;
    }

    /** As {@link Transport#mayHaveDied}. */
    default boolean mayHaveDied(int peer) {
        return false;
    }

    /** As {@link Transport#mayStillDeliver}. */
    default boolean mayStillDeliver(int peer) {
        return false;
    }

    /** As {@link Transport#hasEndedCleanly}. */
    default boolean hasEndedCleanly(int peer) {
        return false;
    }

    /** As {@link Transport#release}. */
    default void release(int peer) {}

    /** As {@link HostTransport#address}. */
    String address();

    /** As {@link HostTransport#addPeer}. */
    void addPeer(int peer, String address, int ownNumber);

    /** As {@link Provider#name}. */
    String name();

    /** Names the transport and the devices that it uses. */
    String describe();

    /** Says why this rank uses TCP, unless it has RDMA or the user asked for TCP. */
    default Optional<String> fallbackReason() {
        return Optional.empty();
    }

    /** Names a setting of the user's that had to be overridden, and says why. */
    default Optional<String> overriddenSetting() {
        return Optional.empty();
    }

    /** Returns null if it carries only packets. */
    default @Nullable RdmaDevice device() {
        return null;
    }

    /** Returns null unless it moves long messages between any two addresses, with no registration. */
    default @Nullable RemoteWrites writes() {
        return null;
    }

    /** As {@link Transport#close}. */
    @Override
    void close();
}
