package jmpi.internal.coll;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import jmpi.internal.memory.Memory;
import jmpi.internal.p2p.Engine;
import jmpi.internal.reduce.Reducer;
import jmpi.internal.spi.HostMemory;

/** Runs a rank's collective calls, one at a time. */
public final class Collectives {
    private final Call call;
    private final Schedule schedule;
    private final Scratch inputCopy;
    private final SelectionTable table;
    private final Boards boards;

    public Collectives(Engine engine, Reducer reducer, HostMemory host, Map<Collective, Algorithm> forced) {
        call = new Call(reducer);
        schedule = new Schedule(engine, call, new Scratch(host.heap()));
        inputCopy = new Scratch(host.heap());
        table = new SelectionTable(forced);
        boards = new Boards(engine, host, call);
    }

    public Boards boards() {
        return boards;
    }

    /** Returns the call for the caller to fill in and {@link #run}. */
    public Call begin(Collective collective, Team team, int root) {
        call.begin(collective, team.context, root);
        return call;
    }

    public void run(Team team, Call call) {
        Memory input = call.send.memory();
        Memory output = call.recv.memory();
        input.retain();
        output.retain();
        try {
            if (!call.isEmpty) {
                execute(team, call);
            }
        } catch (RuntimeException | Error e) {
            schedule.abandon();
            inputCopy.abandon();
            throw e;
        } finally {
            call.clear();
            input.release();
            output.release();
        }
    }

    private void execute(Team team, Call call) {
        if (call.overwritesInput) {
            long bytes = call.send.extentBytes();
            Memory copy = inputCopy.take(bytes);
            Memory.copy(call.send.memory(), call.send.start(), copy, 0, bytes);
            call.send.moveTo(copy);
        }
        Board board = team.board;
        Algorithm algorithm = table.select(call, board != null);
        if (algorithm instanceof Algorithm.Direct direct) {
            direct.run(call, requireNonNull(board));
            board.recallLoans();
        } else {
            ((Algorithm.Scheduled) algorithm).plan(call, schedule);
            schedule.run(team.context, team.nextTag());
        }
        if (call.overwritesInput) {
            inputCopy.giveBack();
        }
    }
}
