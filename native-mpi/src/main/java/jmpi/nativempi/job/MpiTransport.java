package jmpi.nativempi.job;

import java.util.BitSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import jmpi.MpiException;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.transport.spi.NetworkTransport;
import jmpi.internal.transport.spi.PacketSink;
import jmpi.internal.transport.spi.RankResources;
import jmpi.internal.transport.spi.RemoteWrites;
import jmpi.internal.transport.spi.ShutdownTask;
import jmpi.nativempi.library.Constant;
import jmpi.nativempi.library.MpiProcess;
import org.jspecify.annotations.Nullable;

/** Carries jmpi's packets as messages of the C MPI. It takes over the communicator, whose ranks are the job's. */
final class MpiTransport implements NetworkTransport {
    /**
     * A C MPI offers no descriptor to sleep on. So a rank polls, and sleeps for a share of the time that it has waited.
     */
    private static final long MIN_SLEEP_NS = 20_000;

    private static final long MAX_SLEEP_NS = 1_000_000;
    private static final int SHARE_OF_WAIT = 8;

    private final MpiProcess process;
    private final long comm;
    private final RankResources resources;
    private final FrameSender sender;
    private final FrameReceiver receiver;
    private final MessageWrites writes;

    /** The peers that have sent or been sent anything, and so are told when this rank closes. */
    private final boolean[] isInContact;

    private final BitSet closedPeers = new BitSet();
    private final BitSet toldPeers = new BitSet();
    private boolean hasMoved;
    private long idleSinceNs;

    MpiTransport(MpiProcess process, long comm, int ranks, RankResources resources) {
        Requests requests = new Requests(process.library, comm, resources.arena());
        int rank = (int) process.library.get("MPI_Comm_rank", comm);
        this.process = process;
        this.comm = comm;
        this.resources = resources;
        this.sender = new FrameSender(requests, rank, ranks, resources.arena());
        this.receiver = new FrameReceiver(requests, process.library.valueOf(Constant.ANY_SOURCE), resources.arena());
        this.writes = new MessageWrites(requests, resources.arena());
        this.isInContact = new boolean[ranks];
        process.retain();
    }

    @Override
    public int maxPayloadBytes() {
        return Frame.MAX_PAYLOAD_BYTES;
    }

    @Override
    public int maxFragmentBytes() {
        return Frame.MAX_PAYLOAD_BYTES;
    }

    @Override
    public boolean trySend(int peer, long control, long subject, Memory payload, long offset, int bytes) {
        isInContact[peer] = true;
        return sender.trySend(peer, control, subject, payload, offset, bytes);
    }

    @Override
    public boolean haveLeft(int peer) {
        return sender.haveLeft(peer);
    }

    @Override
    public boolean poll(PacketSink sink) {
        boolean moved = sender.poll();
        moved |= writes.poll(true);
        moved |= receive(sink);
        hasMoved |= moved;
        return moved;
    }

    @Override
    public int prepareToSleep() {
        if (hasMoved || !writes.isIdle()) {
            idleSinceNs = System.nanoTime();
            hasMoved = false;
        }
        return NO_DESCRIPTOR;
    }

    @Override
    public long maxSleepNs() {
        return Math.clamp((System.nanoTime() - idleSinceNs) / SHARE_OF_WAIT, MIN_SLEEP_NS, MAX_SLEEP_NS);
    }

    @Override
    public void afterSleep() {}

    /**
     * Greets a peer that this rank has had no contact with, so that the peer will report when it closes. Deaths need no
     * check, since a death ends the whole job.
     */
    @Override
    public @Nullable String whyGone(int peer) {
        if (!isInContact[peer]) {
            isInContact[peer] = true;
            sender.sendNotice(peer, Frame.HELLO);
        }
        return closedPeers.get(peer) ? "has exited" : null;
    }

    @Override
    public boolean isKnownGone(int peer) {
        return whyGone(peer) != null;
    }

    @Override
    public String address() {
        return name();
    }

    @Override
    public void addPeer(int peer, String address, int ownNumber) {
        throw new MpiException(
                MpiException.Reason.SETTING,
                "a C MPI carries messages only within its own job; set JMPI_TRANSPORT=tcp in jobs that connect");
    }

    @Override
    public String name() {
        return "mpi";
    }

    @Override
    public String describe() {
        return "mpi (" + process.library.version + ")";
    }

    @Override
    public RemoteWrites writes() {
        return writes;
    }

    /**
     * Disconnects in the background if jmpi called {@code MPI_Init}. Otherwise the program is about to call
     * {@code MPI_Finalize} itself, so this method waits until all ranks have disconnected.
     */
    @Override
    public void close() {
        resources.retain();
        if (process.isOwner) {
            ShutdownTask.begin(this::disconnect);
        } else {
            disconnect();
        }
    }

    private boolean receive(PacketSink sink) {
        long frame = receiver.next();
        if (frame == FrameReceiver.NONE) {
            return false;
        }
        long sourceAndBytes = RawMemory.getLong(frame + Frame.SOURCE_AND_BYTES);
        int source = (int) (sourceAndBytes >> Integer.SIZE);
        int bytes = (int) sourceAndBytes;
        isInContact[source] = true;
        if (bytes >= 0) {
            sink.onPacket(
                    source,
                    RawMemory.getLong(frame + Frame.CONTROL),
                    RawMemory.getLong(frame + Frame.SUBJECT),
                    frame + Frame.PAYLOAD,
                    bytes);
        } else if (bytes == Frame.DISCONNECT) {
            closedPeers.set(source);
        }
        return true;
    }

    /**
     * Answers peers until all have closed, and then frees the communicator. No message may stay unmatched, since it
     * could reach a later communicator. So each rank's last frame to each peer is synchronous, and a second barrier
     * follows those frames.
     */
    private void disconnect() {
        drainUntil(process.start("MPI_Ibarrier", comm), true);
        drainUntil(() -> sender.isIdle() && !writes.isSending(), false);
        drainUntil(process.start("MPI_Ibarrier", comm), false);
        writes.closeAll();
        receiver.close();
        process.library.free("MPI_Comm_free", comm);
        resources.close();
        process.release();
    }

    private void drainUntil(BooleanSupplier isDone, boolean tellsPeers) {
        boolean mayHaveNewContact = true;
        do {
            if (tellsPeers && mayHaveNewContact) {
                tellContacts();
            }
            mayHaveNewContact = receive((_, _, _, _, _) -> {});
            hasMoved |= sender.poll();
            hasMoved |= writes.poll(false) || mayHaveNewContact;
            if (!hasMoved) {
                LockSupport.parkNanos(maxSleepNs());
            }
            var _ = prepareToSleep();
        } while (!isDone.getAsBoolean());
    }

    private void tellContacts() {
        for (int peer = 0; peer < isInContact.length; peer++) {
            if (isInContact[peer] && !toldPeers.get(peer)) {
                toldPeers.set(peer);
                sender.sendNotice(peer, Frame.DISCONNECT);
            }
        }
    }
}
