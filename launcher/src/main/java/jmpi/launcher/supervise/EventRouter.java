package jmpi.launcher.supervise;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jmpi.internal.startup.pmi.PmiLine;
import jmpi.launcher.job.JobPlan;
import jmpi.launcher.node.LaunchNode;
import jmpi.launcher.os.SharedOutputStream;
import jmpi.launcher.os.StandardStreams;
import jmpi.launcher.placement.Host;
import jmpi.launcher.placement.RankMap;
import jmpi.launcher.wire.Command;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.EventSink;

/**
 * Receives every event at the root of the launch tree. It handles standard I/O, PMI barriers, deaths and exit
 * subscriptions on the sender's thread, and queues the rest for the {@link Supervisor}.
 */
final class EventRouter implements EventSink {
    final LaunchNode node;
    final Profiles profiles = new Profiles();

    private final JobPlan plan;
    private final JobSet jobs;
    private final int size;
    private final boolean tagsOutput;
    private final StandardStreams streams;
    private final EventQueue events;
    private final Map<String, String> keyValues = new HashMap<>();
    private final BitSet subscribed = new BitSet();
    private final BitSet disconnected = new BitSet();

    /** Under {@code --keep-going}, the started ranks that have not finalized or aborted. Their end is a death. */
    private final BitSet mortal = new BitSet();

    private int ranksInBarrier;

    EventRouter(JobPlan plan, JobSet jobs, StandardStreams streams, EventQueue events) throws IOException {
        this.plan = plan;
        this.jobs = jobs;
        this.size = plan.job().size();
        this.tagsOutput = plan.tagsOutput();
        this.streams = streams;
        this.events = events;
        Host localHost = new Host(Host.LOCAL, new TreeMap<>());
        List<Host> descendants = new ArrayList<>();
        for (Host host : plan.rankMap().hosts()) {
            if (host.isLocal()) {
                localHost = host;
            } else {
                descendants.add(host);
            }
        }
        this.node = new LaunchNode(plan.job(), localHost, descendants, this);
    }

    @Override
    public void post(Event event) {
        if (event instanceof Event.Output output) {
            print(output);
        } else if (event instanceof Event.BarrierIn barrierIn) {
            enterBarrier(barrierIn);
        } else if (event instanceof Event.Message(String text)) {
            streams.report(text);
        } else if (event instanceof Event.Profiled(int rank, String line)) {
            profiles.add(rank, line);
        } else if (event instanceof Event.StdinRequested) {
            Thread.ofPlatform().daemon().name("input").start(() -> node.execute(new Command.Stdin(streams.read())));
        } else if (event instanceof Event.ExitSubscribed(int rank)) {
            recordAndNotify(rank, subscribed);
        } else if (event instanceof Event.Requested(int rank, String line)) {
            jobs.requests.answer(new Requests.Origin(plan, node, rank), PmiLine.parse(line));
        } else {
            events.post(event);
            follow(event);
        }
    }

    private void follow(Event event) {
        if (event instanceof Event.Started(int rank)) {
            setMortal(rank, plan.job().keepsGoing());
        } else if (event instanceof Event.Finalized(int rank)) {
            setMortal(rank, false);
        } else if (event instanceof Event.Aborted aborted) {
            setMortal(aborted.rank(), false);
        } else if (event instanceof Event.Disconnected(int rank)) {
            onEnd(rank);
        } else if (event instanceof Event.HostLost lost) {
            lost.ranks().forEach(this::onEnd);
        }
    }

    /** Returns the old value. */
    private synchronized boolean setMortal(int rank, boolean isMortal) {
        boolean was = mortal.get(rank);
        mortal.set(rank, isMortal);
        return was;
    }

    /** Handles a rank's end. Its socket closes after its last instruction, so it no longer writes to peers. */
    private void onEnd(int rank) {
        if (setMortal(rank, false)) {
            jobs.execute(new Command.RankDied(plan.job().id(), rank));
        }
        recordAndNotify(rank, disconnected);
        jobs.requests.onEnd(new Requests.Origin(plan, node, rank));
    }

    private void print(Event.Output output) {
        SharedOutputStream stream = output.isError() ? streams.err : streams.out;
        int job = plan.job().spawnNumber();
        byte[] tag = (tagsOutput ? "[" + (job == 0 ? "" : job + ".") + output.rank() + "] " : "").getBytes(UTF_8);
        try {
            stream.write(
                    2 * (job * RankMap.MAX_RANKS + output.rank()) + (output.isError() ? 1 : 0), tag, output.text());
        } catch (IOException e) {
            events.fail(1, String.valueOf(e.getMessage()));
        }
    }

    private synchronized void enterBarrier(Event.BarrierIn barrierIn) {
        keyValues.putAll(barrierIn.keyValues());
        ranksInBarrier += barrierIn.ranks();
        if (ranksInBarrier == size) {
            Command barrierOut = new Command.BarrierOut(new HashMap<>(keyValues));
            ranksInBarrier = 0;
            keyValues.clear();
            node.execute(barrierOut);
        }
    }

    /**
     * Announces an exit once the rank is both subscribed to and disconnected. Announcing every exit would take a
     * message for each pair of rank and host.
     */
    private synchronized void recordAndNotify(int rank, BitSet ranks) {
        boolean isNew = !ranks.get(rank);
        ranks.set(rank);
        if (isNew && subscribed.get(rank) && disconnected.get(rank)) {
            node.execute(new Command.RankExited(rank));
        }
    }
}
