package jmpi.launcher.supervise;

import java.io.IOException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import jmpi.launcher.job.JobPlan;
import jmpi.launcher.job.SpawnPlanner;
import jmpi.launcher.node.LaunchNode;
import jmpi.launcher.os.StandardStreams;
import jmpi.launcher.supervise.JobState.Fault;
import jmpi.launcher.supervise.JobState.Kind;
import jmpi.launcher.util.Deadline;
import jmpi.launcher.wire.Command;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.EventSink;
import jmpi.launcher.wire.Failure;
import org.jspecify.annotations.Nullable;

/**
 * The job on the command line and those that are spawned from it. Each has its own {@link Supervisor} and launch tree,
 * and they fail together. Events that are posted here, such as signals, go to all.
 */
public final class JobSet implements EventSink {
    final SpawnPlanner planner;
    final StandardStreams streams;
    final Requests requests = new Requests(this);
    private final EventQueue firstEvents = new EventQueue();
    private final List<EventQueue> queues = new CopyOnWriteArrayList<>(List.of(firstEvents));
    private final List<Supervisor> supervisors = new CopyOnWriteArrayList<>();
    private final Map<Integer, Fault> faults = new LinkedHashMap<>();
    private final BitSet unjoined = new BitSet();
    private Deadline timeLimit = Deadline.NEVER;
    private @Nullable Failure lastDeath;
    private boolean hasSurvivor;
    private boolean isEnding;
    private int spawnedRunning;

    public JobSet(StandardStreams streams, SpawnPlanner planner) {
        this.streams = streams;
        this.planner = planner;
    }

    @Override
    public synchronized void post(Event event) {
        isEnding |= event instanceof Event.FatalError || event instanceof Event.OtherJobFailed;
        for (EventQueue queue : queues) {
            queue.post(event);
        }
    }

    /** Starts the first job, and returns when nothing is left of any, with the failure if there was one. */
    public Optional<Failure> run(JobPlan plan) throws IOException, InterruptedException {
        timeLimit =
                plan.timeLimit().isPresent() ? Deadline.after(plan.timeLimit().get()) : Deadline.NEVER;
        try {
            supervise(plan, firstEvents);
        } catch (IOException e) {
            endAll();
            throw e;
        }
        return awaitSpawned();
    }

    synchronized void start(JobPlan plan) throws IOException {
        if (isEnding) {
            throw new IOException("the job is ending");
        }
        EventQueue events = new EventQueue();
        queues.add(events);
        spawnedRunning++;
        Thread.ofPlatform().daemon().name("spawned-job").start(() -> runSpawned(plan, events));
    }

    void execute(Command command) {
        for (Supervisor supervisor : supervisors) {
            supervisor.node.execute(command);
        }
    }

    void endAll() {
        post(new Event.OtherJobFailed());
    }

    /** Tells whether every job is stalled. One blocked job alone may just be waiting for another that is working. */
    boolean areAllStalled() {
        return supervisors.stream().allMatch(supervisor -> supervisor.stalls.isStalled());
    }

    /** Records the order in which jobs fail, before their shutdowns, which take different times. */
    synchronized void onFailing(int job) {
        faults.putIfAbsent(job, new Fault(Kind.OTHER_JOB, new Failure(1, "")));
    }

    synchronized void onFault(int job, Fault fault) {
        faults.put(job, fault);
    }

    /** Marks a spawned job that could not join its parents. Its ranks exit with 0, but do not count as survivors. */
    synchronized void onUnjoined(int job) {
        unjoined.set(job);
    }

    synchronized void onJobEnd(int job, boolean hadSurvivor, @Nullable Failure death) {
        hasSurvivor |= hadSurvivor && !unjoined.get(job);
        lastDeath = death == null ? lastDeath : death;
    }

    /** Returns the failure of a spawned job that could not start, which is for its parent to throw. */
    private Optional<Failure> supervise(JobPlan plan, EventQueue events) throws IOException, InterruptedException {
        EventRouter router = new EventRouter(plan, this, streams, events);
        try (LaunchNode node = router.node) {
            Supervisor supervisor = new Supervisor(plan, this, node, events, timeLimit);
            supervisors.add(supervisor);
            try {
                return supervisor.supervise();
            } finally {
                supervisors.remove(supervisor);
            }
        } finally {
            queues.remove(events);
            router.profiles.report(plan.job(), streams);
        }
    }

    private void runSpawned(JobPlan plan, EventQueue events) {
        String end = "";
        try {
            end = supervise(plan, events)
                    .map(Failure::message)
                    .orElse(
                            "the spawned ranks ended before they had joined their parents, which they do in Mpi.init()");
        } catch (IOException | InterruptedException e) {
            end = "cannot start the job: " + e.getMessage();
        } finally {
            requests.hangUp(plan.job().spawnNumber(), end);
            synchronized (this) {
                spawnedRunning--;
                notifyAll();
            }
        }
    }

    private synchronized Optional<Failure> awaitSpawned() throws InterruptedException {
        while (spawnedRunning > 0) {
            wait();
        }
        Fault root = null;
        for (Fault fault : faults.values()) {
            if (root != null && root.kind() == Kind.TIMEOUT && fault.kind() == Kind.TIMEOUT) {
                root = new Fault(
                        Kind.TIMEOUT,
                        new Failure(
                                root.failure().status(),
                                root.failure().message() + "\n"
                                        + fault.failure().message()));
            } else if (root == null || fault.kind().compareTo(root.kind()) > 0) {
                root = fault;
            }
        }
        if (root == null && lastDeath != null && !hasSurvivor) {
            return Optional.of(new Failure(lastDeath.status(), "no rank survived"));
        }
        return root == null ? Optional.empty() : Optional.of(root.failure());
    }
}
