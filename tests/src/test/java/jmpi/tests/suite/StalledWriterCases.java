package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.same;

import java.lang.reflect.Constructor;
import java.util.concurrent.CountDownLatch;
import jmpi.Buf;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.Datatype;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.DetachableMemory;
import jmpi.internal.base.memory.Element;

/** A rank stops after it has claimed a cell of a peer's inbox, as one does that is dying or is not scheduled. */
final class StalledWriterCases extends Cases {
    /** Too long for a lane. */
    private static final int BYTES = 2000;

    /** Long enough for the peer to ask twice whether its wait can end. */
    private static final long STALL_MS = 800;

    @Case(minRanks = 2, maxRanks = 2)
    void aMessageToOneselfWaitsBehindTheCell() throws ReflectiveOperationException, InterruptedException {
        Buf plain = Buf.of(new byte[BYTES]);
        comm.barrier();
        if (rank == 0) {
            Thread.sleep(STALL_MS / 4);
            same(comm.sendRecv(Buf.of(new byte[BYTES]), 0, 0, plain, 0, 0), 0, 0, BYTES);
            comm.recv(plain, 1, 0);
            return;
        }
        // Reading this kind of memory takes its monitor.
        DetachableMemory memory = new DetachableMemory(ContiguousMemory.of(new byte[BYTES]));
        CountDownLatch held = new CountDownLatch(1);
        Thread.ofPlatform().start(() -> hold(memory, held));
        held.await();
        Constructor<Buf> view = Buf.class.getDeclaredConstructor(BufferDescriptor.class);
        view.setAccessible(true);
        comm.send(view.newInstance(new BufferDescriptor(memory, 0, BYTES, Datatype.of(Element.BYTE))), 0, 0);
    }

    private static void hold(Object monitor, CountDownLatch held) {
        synchronized (monitor) {
            held.countDown();
            try {
                Thread.sleep(STALL_MS);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }
}
