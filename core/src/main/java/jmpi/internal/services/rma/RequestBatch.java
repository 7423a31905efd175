package jmpi.internal.services.rma;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.transport.registration.ArrayPins;
import jmpi.internal.transport.registration.RemoteRegistration;
import jmpi.internal.transport.routing.Transports;
import org.jspecify.annotations.Nullable;

/** Turns an access's runs into requests. Short runs share one; a long run of a put or get is a transfer of its own. */
final class RequestBatch implements TargetLayout.Runs {
    private static final int MIN_LONG_BYTES = RmaRequest.MAX_BYTES / 2;

    /** Below this length, copying part of an array is faster than registering it. */
    private static final int MIN_PINNED_BYTES = 8 << 10;

    /** An update is cut at multiples of this, which are whole elements. */
    private static final int WIDEST_ELEMENT_BYTES = 16;

    private final WindowTarget target;
    private final RmaOperation access;
    private final RmaRequest.Kind kind;
    private final @Nullable AtomicUpdate update;
    private final OriginBuffer from;
    private final OriginBuffer to;
    private long[] runs = new long[2];
    private int runCount;
    private int bytes;

    /** How much of the data has gone before this batch. */
    private long done;

    RequestBatch(
            WindowTarget target,
            RmaOperation access,
            RmaRequest.Kind kind,
            @Nullable AtomicUpdate update,
            OriginBuffer from,
            OriginBuffer to) {
        this.target = target;
        this.access = access;
        this.kind = kind;
        this.update = update;
        this.from = from;
        this.to = to;
    }

    /** Starts the whole access. */
    void issue(TargetLayout place) {
        from.memory().retain();
        to.memory().retain();
        try {
            if (update == null && place.layout() == null) {
                done = moveByRdma(place.start(), place.bytes());
                take(place.start() + done, place.bytes() - done);
            } else {
                place.forEachRun(this);
            }
            send();
        } finally {
            from.memory().release();
            to.memory().release();
            access.endStarting();
        }
    }

    @Override
    public void take(long start, long length) {
        if (update == null && length >= MIN_LONG_BYTES) {
            send();
            moveLong(start, length);
            return;
        }
        for (long taken = 0; taken < length; ) {
            int room = (RmaRequest.MAX_BYTES - RmaRequest.dataStart(runCount + 1) - bytes) & -WIDEST_ELEMENT_BYTES;
            if (room <= 0) {
                send();
                continue;
            }
            int piece = (int) Math.min(room, length - taken);
            if (2 * runCount == runs.length) {
                runs = Arrays.copyOf(runs, 2 * runs.length);
            }
            runs[2 * runCount] = start + taken;
            runs[2 * runCount++ + 1] = piece;
            bytes += piece;
            taken += piece;
        }
    }

    private void send() {
        if (runCount == 0) {
            return;
        }
        target.awaitRoom();
        boolean fetches = kind == RmaRequest.Kind.GET || kind == RmaRequest.Kind.FETCH_AND_UPDATE;
        long dataBytes = update != null ? update.operandBytes(bytes) : fetches ? 0 : bytes;
        int tag = target.nextTag();
        long[] words = RmaRequest.write(kind, update, tag, runs, runCount, dataBytes);
        Memory request = WindowTarget.memoryOf(words);
        Memory.copy(from.memory(), from.offset() + done, request, RmaRequest.dataStart(runCount), dataBytes);
        if (fetches) {
            access.add(target.window.receive(target.rank, tag, to.memory(), to.offset() + done, bytes));
        } else {
            target.needsFlushRequest = true;
        }
        target.send(access, words);
        done += bytes;
        bytes = 0;
        runCount = 0;
    }

    private void moveLong(long start, long length) {
        target.awaitRoom();
        int tag = target.nextTag();
        long[] run = {start, length};
        if (kind == RmaRequest.Kind.GET) {
            access.add(target.window.receive(target.rank, tag, to.memory(), to.offset() + done, length));
            target.send(access, RmaRequest.write(kind, null, tag, run, 1, 0));
        } else {
            target.expectAck(access, tag);
            target.send(access, RmaRequest.write(RmaRequest.Kind.LONG_PUT, null, tag, run, 1, 0));
            access.add(target.window.send(target.rank, tag + 1, from.memory(), from.offset() + done, length));
        }
        done += length;
    }

    /** Starts as much as lies in the target's pinned range and can be registered here, and returns its length. */
    private long moveByRdma(long start, long length) {
        RemoteRegistration range = target.pinned;
        boolean writes = kind == RmaRequest.Kind.PUT;
        OriginBuffer local = writes ? from : to;
        Transports transports = target.window.transports();
        ArrayPins.Lease lease = range != null
                        && length >= MIN_PINNED_BYTES
                        && requireNonNull(transports.cache()).offloadsReads()
                ? transports.pins().acquire(local.memory())
                : null;
        if (lease == null) {
            return moveByRdma(writes, local, start, length);
        }
        try {
            return moveByRdma(
                    writes, new OriginBuffer(lease.memory, local.memory().position(local.offset())), start, length);
        } finally {
            lease.release();
        }
    }

    private long moveByRdma(boolean writes, OriginBuffer local, long start, long length) {
        RemoteRegistration range = target.pinned;
        long started = 0;
        while (range != null && started < length) {
            target.awaitRoom();
            long piece = range.move(
                    writes,
                    start + started,
                    local.memory(),
                    local.offset() + started,
                    length - started,
                    access::endRdma);
            if (piece == 0) {
                break;
            }
            access.addPart();

            started += piece;
        }
        return started;
    }
}
