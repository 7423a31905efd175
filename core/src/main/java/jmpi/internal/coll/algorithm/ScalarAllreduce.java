package jmpi.internal.coll.algorithm;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import jmpi.MpiException;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.base.reduce.Scalars;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.engine.context.CallSignature;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.fault.FailureNotices;
import jmpi.internal.engine.p2p.MessageEngine;
import jmpi.internal.engine.p2p.SendMode;
import jmpi.internal.engine.p2p.Transfer;
import jmpi.internal.engine.progress.ProgressEngine;

/**
 * An allreduce of one signed primitive among ranks that share no host, with no description of the call and no schedule.
 * It sends the same messages as {@link RecursiveDoublingAllreduce}, so ranks need not agree on which of the two to use.
 */
@SuppressWarnings("ReferenceEquality")
public final class ScalarAllreduce {
    private static final int NOBODY = -1;

    private final MessageEngine engine;

    private final ProgressEngine progress;

    private final FailureNotices notices;

    private final Context context;

    /** Keeps the two words below alive. */
    private final Memory words;

    private final long sent;

    private final long received;

    // The call in progress.
    private Element element = Element.LONG;

    private int tag;

    private int signature;

    public ScalarAllreduce(ProgressEngine progress, Context context) {
        MemorySegment room = Arena.ofAuto().allocate(2 * Long.BYTES, Long.BYTES);
        this.engine = progress.engine;
        this.progress = progress;
        this.notices = engine.faults.notices;
        this.context = context;
        this.words = ContiguousMemory.of(room);
        this.sent = room.address();
        this.received = sent + Long.BYTES;
    }

    /** The value is given and returned as bits. */
    public long run(int callTag, Element type, long bits, Predefined operation) {
        element = type;
        tag = callTag;
        signature = CallSignature.of(Collective.ALLREDUCE.number, operation.number, CollectiveCall.NO_ROOT);
        int rank = context.rank;
        int participants = Integer.highestOneBit(context.peers.length);
        int pairs = context.peers.length - participants;
        boolean isPaired = rank < 2 * pairs;
        engine.effects++;
        notices.collectives++;
        try {
            if (isPaired && rank % 2 == 0) {
                return exchange(bits, rank + 1, rank + 1);
            }
            long result = isPaired ? operation.combine(type, exchange(bits, NOBODY, rank - 1), bits) : bits;
            int participant = isPaired ? rank / 2 : rank - pairs;
            for (int bit = 1; bit < participants; bit *= 2) {
                int other = participant ^ bit;
                int partner = other < pairs ? 2 * other + 1 : other + pairs;
                long theirs = exchange(result, partner, partner);
                result = partner < rank
                        ? operation.combine(type, theirs, result)
                        : operation.combine(type, result, theirs);
            }
            if (isPaired) {
                var _ = exchange(result, rank - 1, NOBODY);
            }
            return result;
        } finally {
            notices.collectives--;
        }
    }

    private long exchange(long bits, int dest, int source) {
        Scalars.putInteger(element, sent, bits);
        Transfer send = dest == NOBODY
                ? engine.alreadySent
                : engine.send(context, signature, dest, tag, element, words, 0, element.bytes, SendMode.BLOCKING);
        Transfer receive = source == NOBODY
                ? null
                : engine.receive(context, signature, source, tag, element, words, Long.BYTES, element.bytes);
        try {
            if (send != engine.alreadySent) {
                finish(send, dest);
            }
            if (receive != null) {
                finish(receive, source);
                engine.recycle(receive);
            }
        } catch (MpiException e) {
            progress.abandon(send, e);
            if (receive != null) {
                progress.abandon(receive, e);
            }
            throw e;
        }
        engine.recycle(send);
        return Scalars.getInteger(element, received);
    }

    private void finish(Transfer transfer, int member) {
        progress.await(transfer);
        Schedule.check(transfer, context, member, Collective.ALLREDUCE, element, element.bytes);
    }
}
