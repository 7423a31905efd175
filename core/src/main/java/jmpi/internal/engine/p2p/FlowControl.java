package jmpi.internal.engine.p2p;

import java.util.Arrays;
import jmpi.internal.transport.spi.Endpoint;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the eager messages that may wait at a receiver, from each sender and from all together. Past its credit a
 * sender sends only envelopes, one for each of its unfinished requests.
 *
 * <p>In a large job, an equal share of the bound is too small for a long packet. So part of the bound is kept back, and
 * given to the first senders that run out of credit, which in most programs are a rank's neighbours.
 *
 * <p>Ranks of two jobs give each other the share of the larger job.
 */
final class FlowControl {
    /** About what a waiting message takes beside its payload. */
    static final int OVERHEAD_BYTES = 256;

    static final int BYTES_FOR_ALL_PEERS = 64 << 20;

    private static final int MAX_WINDOW_BYTES = 1 << 20;
    private static final int KEPT_BACK_BYTES = BYTES_FOR_ALL_PEERS / 4;
    private static final int PACKETS_PER_WIDE_WINDOW = 4;

    /** The credit that this rank may spend on one peer, and the credit that it owes that peer. */
    static final class Account {
        /** The longest message for the fast path of {@link MessageEngine#send}; -1 until the first eager send. */
        int maxShortBytes = -1;

        /** Null unless the peer is on this host. */
        @Nullable
        Endpoint endpoint;

        int available;
        int owed;
        int returnThreshold;
        boolean isWide;
        /**
         * Whether a message costs its storage, which is up to twice its length. A small job charges only the length,
         * and still stays within the bound.
         */
        boolean chargesStorage;

        int cost(int payloadBytes) {
            return (chargesStorage ? UnexpectedMessagePool.capacityFor(payloadBytes) : payloadBytes) + OVERHEAD_BYTES;
        }
    }

    /** By peer, and made when first needed. */
    @Nullable
    Account[] accounts = {};

    private final int windowBytes;
    private final int wideningBytes;

    private final int peers;

    private int keptBackBytes;

    FlowControl(int peers, int maxPayloadBytes) {
        this.peers = peers;
        int wideBytes = PACKETS_PER_WIDE_WINDOW * (maxPayloadBytes + OVERHEAD_BYTES);
        keptBackBytes = BYTES_FOR_ALL_PEERS / peers < wideBytes ? KEPT_BACK_BYTES : 0;
        windowBytes = Math.min(MAX_WINDOW_BYTES, (BYTES_FOR_ALL_PEERS - keptBackBytes) / peers);
        wideningBytes = wideBytes - windowBytes;
    }

    void addPeer(int peer, int ranksOfItsJob) {
        int ranks = Math.max(peers, ranksOfItsJob);
        open(peer, ranks, Math.min(MAX_WINDOW_BYTES, BYTES_FOR_ALL_PEERS / ranks)).isWide = true;
    }

    /** Takes back what a peer that has ended was given. */
    void forget(int peer) {
        if (peer < peers && accountOf(peer).isWide) {
            keptBackBytes += wideningBytes;
        }
        if (peer < accounts.length) {
            accounts[peer] = null;
        }
    }

    boolean trySpend(int peer, int payloadBytes) {
        Account account = accountOf(peer);
        int cost = account.cost(payloadBytes);
        if (account.available < cost) {
            return false;
        }
        account.available -= cost;
        return true;
    }

    void refund(int peer, int payloadBytes) {
        regain(peer, accountOf(peer).cost(payloadBytes));
    }

    void regain(int peer, int credit) {
        accountOf(peer).available += credit;
    }

    /**
     * Notes that a peer has sent an RTS for a message that would fit a packet, and returns the further credit to send
     * it now, which is mostly 0.
     */
    int widen(int peer) {
        if (wideningBytes <= 0 || keptBackBytes < wideningBytes || accountOf(peer).isWide) {
            return 0;
        }
        keptBackBytes -= wideningBytes;
        accountOf(peer).isWide = true;
        accountOf(peer).returnThreshold = (windowBytes + wideningBytes) / PACKETS_PER_WIDE_WINDOW;
        return wideningBytes;
    }

    Account accountOf(int peer) {
        Account account = peer < accounts.length ? accounts[peer] : null;
        return account != null ? account : open(peer, peers, windowBytes);
    }

    private Account open(int peer, int ranks, int window) {
        Account account = new Account();
        account.available = window;
        account.returnThreshold = window / PACKETS_PER_WIDE_WINDOW;
        account.chargesStorage = 2L * ranks * MAX_WINDOW_BYTES > BYTES_FOR_ALL_PEERS;
        if (peer >= accounts.length) {
            accounts = Arrays.copyOf(accounts, peer + 1 + accounts.length / 4);
        }
        accounts[peer] = account;
        return account;
    }
}
