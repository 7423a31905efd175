package jmpi.internal.coll;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import jmpi.Counter;
import jmpi.internal.diagnosis.CallEvent;
import jmpi.internal.diagnosis.Trace;
import jmpi.internal.links.Links;
import jmpi.internal.memory.Memory;
import jmpi.internal.p2p.Engine;
import jmpi.internal.reduce.Reducer;
import jmpi.internal.spi.HostMemory;
import jmpi.internal.stats.Counters;
import org.jspecify.annotations.Nullable;

/** Runs a rank's collective calls, one at a time. */
public final class Collectives {
    private final Call call;
    private final Schedule schedule;
    private final Scratch inputCopy;
    private final SelectionTable table;
    private final Boards boards;
    private final Stages stages;
    private final Counters counters;
    private final @Nullable Agreement agreement;

    public Collectives(Engine engine, Reducer reducer, Links links, Map<Collective, Algorithm> forced, boolean checks) {
        HostMemory host = links.host();
        counters = links.counters();
        call = new Call(reducer);
        schedule = new Schedule(engine, call, new Scratch(host.heap()));
        inputCopy = new Scratch(host.heap());
        table = new SelectionTable(forced);
        boards = new Boards(engine, host);
        stages = new Stages(this, engine, reducer, host.heap(), call);
        agreement = checks ? new Agreement(engine, reducer, host.heap()) : null;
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
        CallEvent event = Trace.begin();
        try {
            if (agreement != null) {
                agreement.verify(team, call);
            }
            if (!call.isEmpty) {
                execute(team, call);
            }
            Trace.end(event, call.collective.label(), team.context, call.root, Engine.ANY, call.bytes);
        } catch (RuntimeException | Error e) {
            schedule.abandon();
            inputCopy.abandon();
            stages.abandon();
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
        dispatch(team, call, schedule);
        if (call.overwritesInput) {
            inputCopy.giveBack();
        }
    }

    /** Runs a whole call, or one stage of one, by the algorithm that the table chooses. */
    void dispatch(Team team, Call call, Schedule steps) {
        Board board = team.board;
        Algorithm algorithm = table.select(call, board != null, team.hosts);
        if (algorithm instanceof Algorithm.Direct direct) {
            counters.add(Counter.DIRECT_COLLECTIVES, 1);
            requireNonNull(board).run(direct, call);
        } else if (algorithm instanceof Algorithm.Scheduled scheduled) {
            scheduled.plan(call, steps);
            steps.run(team.context, team.nextTag());
        } else {
            ((Algorithm.Hierarchical) algorithm).run(call, requireNonNull(team.hosts), stages);
            stages.finish();
        }
    }
}
