package jmpi.tcp;

import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** A rank that this one has sent to, waited for or heard from. The transport's lock guards it. */
final class TcpPeer {
    final int rank;

    /** This rank's number in the peer's process table. */
    int ownNumber;

    /** Null until it is needed, for a rank of this job, whose address the launcher has. */
    @Nullable
    TcpAddress address;

    boolean isDialing;

    /** Null before the connection is made, and after it has ended. */
    @Nullable
    Link link;

    @Nullable
    StreamBuffer input;

    @Nullable
    StreamBuffer output;

    /** Whether the peer is in {@link FrameWriter}'s list of peers with output. */
    boolean isWaiting;

    /** How many packets were sent to the peer in the burst numbered {@link #burst}. */
    int burstPackets;

    long burst;

    /** Whether it has been sent a packet or has sent one, and so must confirm this rank's leaving. */
    boolean hasExchangedPackets;

    /** Whether a packet has come from it. */
    boolean hasSentPackets;

    /** Whether a write has failed. What it had sent can still be read. */
    boolean refusesWrites;

    boolean sentDisconnect;
    boolean receivedDisconnect;

    /** Why it cannot be reached, if it cannot. */
    @Nullable
    String failure;

    /** Whether {@link #failure} is due to this process's limit on open files. */
    boolean isLostToLimit;

    /** A connection that has passed the handshake, and where to probe its host. */
    record Link(SocketChannel channel, SelectionKey watched, HostWatch host, InetSocketAddress listener) {}

    TcpPeer(int rank, int ownNumber) {
        this.rank = rank;
        this.ownNumber = ownNumber;
    }

    boolean hasEnded() {
        return receivedDisconnect || failure != null;
    }
}
