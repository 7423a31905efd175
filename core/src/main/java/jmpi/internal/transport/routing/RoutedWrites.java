package jmpi.internal.transport.routing;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.transport.spi.RemoteWrites;
import org.jspecify.annotations.Nullable;

/** Plain copies to the ranks of this host, and RDMA to the others. */
final class RoutedWrites implements RemoteWrites {
    private final ProcessTable processes;
    private final RemoteWrites local;

    @Nullable
    RemoteWrites remote;

    RoutedWrites(ProcessTable processes, RemoteWrites local) {
        this.processes = processes;
        this.local = local;
    }

    @Override
    public boolean needsPins(int peer) {
        return to(peer).needsPins(peer);
    }

    @Override
    public boolean canWriteFrom(int peer, Memory source) {
        return to(peer).canWriteFrom(peer, source);
    }

    @Override
    public boolean open(int peer, Memory target, long offset, long bytes, long keyAddress, Grant grant) {
        return to(peer).open(peer, target, offset, bytes, keyAddress, grant);
    }

    @Override
    public void close(int peer, Grant grant) {
        to(peer).close(peer, grant);
    }

    @Override
    public boolean write(int peer, long keyAddress, Memory source, long offset, long bytes, Completion completion) {
        return to(peer).write(peer, keyAddress, source, offset, bytes, completion);
    }

    private RemoteWrites to(int peer) {
        return remote == null || processes.isLocal(peer) ? local : remote;
    }
}
