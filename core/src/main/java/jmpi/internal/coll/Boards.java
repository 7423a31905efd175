package jmpi.internal.coll;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.SharedHeap;
import jmpi.internal.p2p.Context;
import jmpi.internal.p2p.Engine;
import jmpi.internal.spi.HostMemory;

/** Gives teams their boards, within a bounded share of the heap. A team without one works by messages. */
public final class Boards {
    private static final int MAX_BOARDS = 64;
    private static final int SHARE_OF_HEAP = 8;

    private record Retired(long address, int ranks) {}

    private final Engine engine;
    private final HostMemory host;

    /** Boards of freed teams, which slower ranks may still read. */
    private final List<Retired> retired = new ArrayList<>();

    private long available;

    Boards(Engine engine, HostMemory host) {
        this.engine = engine;
        this.host = host;

        this.available = Math.min(MAX_BOARDS, host.heap().limitBytes() / SHARE_OF_HEAP / BoardLayout.BYTES);
    }

    /** Returns the location of a new board, or {@link HostMemory#NOT_SHARED} if the team can have none. */
    long reserve(Team whole) {
        freeRetired();
        if (!(whole.onHost() instanceof Team local) || local.context.size() == 1) {
            return HostMemory.NOT_SHARED;
        }
        long address = available == 0 ? SharedHeap.FULL : host.heap().allocate(BoardLayout.BYTES);
        if (address == SharedHeap.FULL) {
            return HostMemory.NOT_SHARED;
        }
        available--;
        return host.locate(FlatMemory.ADDRESSES, address);
    }

    /** Takes what {@link #reserve} returned on each rank of this host. */
    void attach(Team whole, long[] locations) {
        if (!(whole.onHost() instanceof Team team)) {
            return;
        }
        Context context = team.context;
        long[] addresses = new long[locations.length];
        for (int member = 0; member < locations.length; member++) {
            if (locations[member] == HostMemory.NOT_SHARED) {
                unreserve(context, locations[context.rank()]);
                return;
            }
            addresses[member] = host.address(context.peer(member), locations[member]);
        }
        team.board = new Board(engine, host, context, addresses);
    }

    public void detach(Team whole) {
        if (whole.onHost() instanceof Team team && team.board instanceof Board board) {
            team.board = null;
            for (long address : board.boards) {
                BoardLayout.letGo(address);
            }
            retired.add(new Retired(board.boards[team.context.rank()], board.boards.length));
        }
    }

    private void unreserve(Context context, long location) {
        if (location != HostMemory.NOT_SHARED) {
            free(host.address(context.peer(context.rank()), location));
        }
    }

    private void freeRetired() {
        for (Iterator<Retired> boards = retired.iterator(); boards.hasNext(); ) {
            Retired board = boards.next();
            if (BoardLayout.ranksThatLetGo(board.address) == board.ranks) {
                boards.remove();
                free(board.address);
            }
        }
    }

    private void free(long address) {
        host.heap().free(address, BoardLayout.BYTES);
        available++;
    }
}
