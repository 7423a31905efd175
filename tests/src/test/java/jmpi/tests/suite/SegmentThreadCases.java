package jmpi.tests.suite;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static jmpi.tests.suite.Checks.same;
import static jmpi.tests.suite.ThreadCases.awaitSleep;
import static jmpi.tests.suite.ThreadCases.join;

import jmpi.Buf;
import jmpi.Comm;
import jmpi.SharedBuf;
import jmpi.Type;

/** Threads, and collectives that go through a segment. One that goes by messages throws if its buffer is closed. */
final class SegmentThreadCases extends Cases {
    @Case(minRanks = 2)
    void aBufferThatIsClosedUnderAShortCollectiveIsNotReusedMeanwhile() {
        try (Comm other = comm.dup()) {
            other.barrier();
            if (rank == 0) {
                comm.barrier();
                other.bcast(Buf.of(new long[] {7}), 0);
                return;
            }
            SharedBuf closed = mpi.allocate(Type.LONG, 1);
            Thread receiver = Thread.ofPlatform().start(() -> other.bcast(closed, 0));
            awaitSleep(receiver);
            closed.close();
            try (SharedBuf fresh = mpi.allocate(Type.LONG, 1)) {
                comm.barrier();
                join(receiver);
                same(fresh.segment().get(JAVA_LONG, 0), 0);
            }
        }
    }
}
