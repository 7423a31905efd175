package jmpi.launcher.supervise;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jmpi.launcher.job.JobPlan;
import jmpi.launcher.node.LaunchNode;
import jmpi.launcher.os.SharedOutputStream;
import jmpi.launcher.os.StandardStreams;
import jmpi.launcher.placement.Host;
import jmpi.launcher.wire.Command;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.EventSink;

/**
 * The root of the tree of hosts. It serves output, input and barriers itself, and leaves the rest to the supervisor.
 */
final class EventRouter implements EventSink {
    final LaunchNode site;

    private final int size;
    private final boolean tagsOutput;
    private final StandardStreams terminal;
    private final EventQueue events;
    private final Map<String, String> published = new HashMap<>();
    private final BitSet watched = new BitSet();
    private final BitSet disconnected = new BitSet();
    private int arrived;

    EventRouter(JobPlan plan, StandardStreams terminal, EventQueue events) throws IOException {
        this.size = plan.job().size();
        this.tagsOutput = plan.tagsOutput();
        this.terminal = terminal;
        this.events = events;
        Host here = new Host(Host.LOCAL, new TreeMap<>());
        List<Host> below = new ArrayList<>();
        for (Host host : plan.mapping().hosts()) {
            if (host.isLocal()) {
                here = host;
            } else {
                below.add(host);
            }
        }
        this.site = new LaunchNode(plan.job(), here, below, this);
    }

    @Override
    public void post(Event event) {
        if (event instanceof Event.Output output) {
            print(output);
        } else if (event instanceof Event.Arrived arrival) {
            count(arrival);
        } else if (event instanceof Event.Note(String text)) {
            terminal.report(text);
        } else if (event instanceof Event.InputWanted) {
            Thread.ofPlatform().daemon().name("input").start(() -> site.obey(new Command.Input(terminal.read())));
        } else if (event instanceof Event.ExitWatched(int rank)) {
            announceExitIfWatched(rank, watched);
        } else {
            events.post(event);
            if (event instanceof Event.Disconnected(int rank)) {
                announceExitIfWatched(rank, disconnected);
            }
        }
    }

    private void print(Event.Output output) {
        SharedOutputStream sink = output.isError() ? terminal.err : terminal.out;
        byte[] tag = (tagsOutput ? "[" + output.rank() + "] " : "").getBytes(UTF_8);
        try {
            sink.write(2 * output.rank() + (output.isError() ? 1 : 0), tag, output.text());
        } catch (IOException e) {
            events.stop(1, String.valueOf(e.getMessage()));
        }
    }

    private synchronized void count(Event.Arrived arrival) {
        published.putAll(arrival.published());
        arrived += arrival.ranks();
        if (arrived == size) {
            Command release = new Command.Release(new HashMap<>(published));
            arrived = 0;
            published.clear();
            site.obey(release);
        }
    }

    /** Telling every host of every exit would take a message for each pair of rank and host. */
    private synchronized void announceExitIfWatched(int rank, BitSet news) {
        boolean isNew = !news.get(rank);
        news.set(rank);
        if (isNew && watched.get(rank) && disconnected.get(rank)) {
            site.obey(new Command.RankExited(rank));
        }
    }
}
