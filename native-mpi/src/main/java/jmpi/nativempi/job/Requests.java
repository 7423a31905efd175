package jmpi.nativempi.job;

import java.lang.foreign.Arena;
import jmpi.ffi.NativeFunction;
import jmpi.ffi.RawMemory;
import jmpi.nativempi.library.Constant;
import jmpi.nativempi.library.MpiLibrary;

/** The calls of the C MPI that carry jmpi's traffic on one communicator. They make no garbage. */
final class Requests {
    private final MpiLibrary library;
    private final NativeFunction isend;
    private final NativeFunction issend;
    private final NativeFunction irecv;
    private final NativeFunction test;
    private final long comm;
    private final long byteType;
    private final long ignoredStatus;
    private final long flag;

    Requests(MpiLibrary library, long comm, Arena arena) {
        this.library = library;
        this.isend = library.function("MPI_Isend");
        this.issend = library.function("MPI_Issend");
        this.irecv = library.function("MPI_Irecv");
        this.test = library.function("MPI_Test");
        this.comm = comm;
        this.byteType = library.valueOf(Constant.BYTE);
        this.ignoredStatus = library.valueOf(Constant.STATUS_IGNORE);
        this.flag = RawMemory.allocate(arena, Integer.BYTES);
    }

    /** Starts a send. In all methods of this class, {@code request} is the address of an {@code MPI_Request}. */
    void send(long address, long bytes, int peer, int tag, long request) {
        library.check("MPI_Isend", isend.call(address, bytes, byteType, peer, tag, comm, request));
    }

    /** Starts a send that ends only once it has been matched. */
    void sendSynchronously(long address, long bytes, int peer, int tag, long request) {
        library.check("MPI_Issend", issend.call(address, bytes, byteType, peer, tag, comm, request));
    }

    void receive(long address, long bytes, long source, int tag, long request) {
        library.check("MPI_Irecv", irecv.call(address, bytes, byteType, source, tag, comm, request));
    }

    boolean isDone(long request) {
        library.check("MPI_Test", test.call(request, flag, ignoredStatus));
        return RawMemory.getInt(flag) != 0;
    }

    /** Ends a receive: with its message if it has been matched, and otherwise without. */
    void finishOrCancel(long request) {
        if (!isDone(request)) {
            library.check("MPI_Cancel", library.function("MPI_Cancel").call(request));
            while (!isDone(request)) {
                Thread.onSpinWait();
            }
        }
    }
}
