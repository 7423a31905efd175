package jmpi.internal.rma;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import jmpi.ffi.RawMemory;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.p2p.Engine;
import jmpi.internal.p2p.Transfer;
import org.jspecify.annotations.Nullable;

/** Carries out, in the order of their coming, the accesses to this rank that their origins cannot make themselves. */
public final class Server implements Runnable {

    private final Party party;
    private final Regions regions;
    private final Control control;
    private final MemorySegment inbox = Arena.ofAuto().allocate(Order.MAX_BYTES, Long.BYTES);
    private final Memory inboxMemory = FlatMemory.at(inbox.address());
    private final Order order = new Order(inbox.address());
    private final RemoteLocks locks;

    /** The ranks that have had an order without a reply refused since their last flush. */
    private final BitSet refused = new BitSet();

    private @Nullable Transfer listening;

    public Server(Party party, Regions regions, Control control) {
        this.party = party;
        this.regions = regions;
        this.control = control;
        this.locks = new RemoteLocks(party, control);
    }

    public void listen() {
        listening = party.receive(Engine.ANY, Order.TAG, inboxMemory, 0, Order.MAX_BYTES);
        party.engine().whenDone(listening, this);
    }

    public void stop() {
        if (listening != null) {
            party.engine().withdraw(listening);
            listening = null;
        }
    }

    /** Takes an order that has come. */
    @Override
    public void run() {
        if (listening instanceof Transfer received) {
            int source = received.source();
            party.engine().recycle(received);
            try {
                obey(source);
            } catch (IllegalStateException closedByAnotherThread) {
                refuse(source);
            }
            listen();
        }
    }

    private void obey(int source) {
        Region[] runs = new Region[order.runCount()];
        for (int i = 0; i < runs.length; i++) {
            Region run = regions.find(order.runStart(i), order.runBytes(i));
            if (run == null) {
                refuse(source);
                return;
            }
            runs[i] = run;
        }
        Order.Kind kind = order.kind();
        switch (kind) {
            case PUT -> put(runs);
            case LONG_PUT -> receive(source, runs[0]);
            case GET -> get(source, runs);
            case UPDATE -> update(runs);
            case FETCH_AND_UPDATE -> replyWithResults(source, update(runs));
            case FLUSH -> {
                answer(source, order.replyTag(), !refused.get(source));
                refused.clear(source);
            }
            case LOCK_SHARED, LOCK_EXCLUSIVE -> {
                int replyTag = order.replyTag();
                locks.lock(source, kind == Order.Kind.LOCK_EXCLUSIVE, () -> answer(source, replyTag, true));
            }
            case OVERTAKE -> locks.overtake(source);
            case UNLOCK_SHARED, UNLOCK_EXCLUSIVE -> locks.unlock(source, kind == Order.Kind.UNLOCK_EXCLUSIVE);
            case LOOK_AT_LOCK -> locks.admit();
        }
    }

    private void refuse(int source) {
        if (order.kind() == Order.Kind.PUT || order.kind() == Order.Kind.UPDATE) {
            refused.set(source);
        } else if (order.kind() == Order.Kind.LONG_PUT) {
            // The data does not fit, and so is used up and answered with a no.
            receive(source, new Region(FlatMemory.ADDRESSES, 0, 0, Element.BYTE));
        } else {
            answer(source, order.replyTag(), false);
        }
    }

    private void put(Region[] runs) {
        long data = order.data();
        for (Region run : runs) {
            Memory.copy(FlatMemory.ADDRESSES, data, run.memory(), run.offset(), run.bytes());
            data += run.bytes();
        }
    }

    private void receive(int source, Region run) {
        int replyTag = order.replyTag();
        Transfer data = party.receive(source, replyTag + 1, run.memory(), run.offset(), run.bytes());
        party.engine().whenDone(data, () -> answer(source, replyTag, data.failure() == null));
    }

    private void get(int source, Region[] runs) {
        if (runs.length == 1) {
            party.send(source, order.replyTag(), runs[0].memory(), runs[0].offset(), runs[0].bytes());
            return;
        }
        int bytes = 0;
        for (Region run : runs) {
            Memory.copy(run.memory(), run.offset(), FlatMemory.ADDRESSES, party.atomics().results + bytes, run.bytes());
            bytes += (int) run.bytes();
        }
        replyWithResults(source, bytes);
    }

    private int update(Region[] runs) {
        Atomics atomics = party.atomics();
        Update update = order.update();
        int done = 0;
        for (Region run : runs) {
            atomics.update(
                    update, control, run.memory(), run.offset(), order.data() + done, atomics.results + done, (int)
                            run.bytes());
            done += (int) run.bytes();
        }
        return done;
    }

    private void replyWithResults(int source, int bytes) {
        byte[] copy = RawMemory.ALL.asSlice(party.atomics().results, bytes).toArray(JAVA_BYTE);
        party.send(source, order.replyTag(), FlatMemory.ofArray(copy, MemorySegment.ofArray(copy)), 0, bytes);
    }

    private void answer(int rank, int tag, boolean yes) {
        party.send(rank, tag, FlatMemory.ADDRESSES, party.atomics().results, yes ? Order.YES_BYTES : 0);
    }
}
