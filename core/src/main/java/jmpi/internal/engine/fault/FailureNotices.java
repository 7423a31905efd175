package jmpi.internal.engine.fault;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import jmpi.MpiException;
import jmpi.internal.base.process.ProcessId;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.engine.operation.ExternalEvents;
import jmpi.internal.transport.spi.JobMember;
import jmpi.internal.transport.spi.PacketSink;
import jmpi.internal.transport.spi.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which peers have died: from the launcher, from the transports, and from other ranks.
 *
 * <p>A death is first <em>reported</em>, and <em>declared</em> once what the peer had sent has been taken in. From then
 * on its packets are ignored, so a peer that was wrongly reported is as good as dead.
 *
 * <p>A declared death fails its communicators' collectives. A rank may well have done its part of one before it died,
 * so a blocking collective that waits for other ranks gets a moment to complete first.
 */
public final class FailureNotices implements Consumer<ProcessId> {
    /** Hears that a peer will never answer again. It runs between polls, and must not wait. */
    public interface Listener {
        void onPeerFailed(int peer);
    }

    /** A waiting rank asks this often whether its peer is still there. */
    public static final long CHECK_PERIOD_NS = 200_000_000;

    private static final String DIED = "has died";

    /** The shortest time between scans for dead peers. Each peer costs a system call, so more peers lengthen it. */
    private static final long MIN_SCAN_PERIOD_NS = 20_000_000;

    private static final long SCAN_PERIOD_NS_PER_PEER = 250_000;

    /** How long a dead peer's kernel gets to send the rest of a socket's data. */
    private static final long MAX_DELIVERY_NS = 100_000_000;

    /**
     * How long a blocking collective may still run after a death on this host, and after one on another host. The
     * latter is longer because the collective may have connections to make.
     */
    private static final long LOCAL_GRACE_NS = 25_000_000;

    private static final long REMOTE_GRACE_NS = 250_000_000;

    /** More than the packets that an inbox and all its lanes hold. */
    private static final int MAX_POLLS_BEFORE_DECLARING = 16_384;

    private record Report(String cause, long timeNs, boolean isAwaited) {}

    /** How many blocking collectives are under way. */
    public int collectives;

    private final JobMember job;
    private final Transport transport;
    private final ProcessTable processes;
    private final FaultPackets packets;
    private final ExternalEvents events;
    private final boolean scansWorld;
    private final List<Listener> listeners = new ArrayList<>();
    private final Map<Integer, Report> reports = new LinkedHashMap<>();

    /** Failed peers that the listeners have not heard of. */
    private final ArrayDeque<Integer> untold = new ArrayDeque<>();

    /** When a transport lost each peer of which the launcher has said nothing yet. */
    private final Map<Integer, Long> lostSinceNs = new HashMap<>();

    /** Dead processes of other jobs, which this rank may be about to meet. */
    private final Set<ProcessId> deadStrangers = new HashSet<>();

    /** Whether {@link #declare} has work. Every poll reads it. */
    public boolean isDue;

    private long scanPeriodNs = MIN_SCAN_PERIOD_NS;
    private long lastScanNs = System.nanoTime();

    public FailureNotices(
            JobMember job, Transport transport, ProcessTable processes, FaultPackets packets, ExternalEvents events) {
        this.job = job;
        this.transport = transport;
        this.processes = processes;
        this.packets = packets;
        this.events = events;
        this.scansWorld = job.outlivesDeaths() && !job.isLaunched();
    }

    public void addListener(Listener listener) {
        listeners.add(listener);
    }

    /** Takes the launcher's report of a death. Any thread may call it. */
    @Override
    public void accept(ProcessId dead) {
        events.post(() -> onDeath(dead));
    }

    public void onDeath(ProcessId dead) {
        int peer = processes.peerOf(dead);
        if (peer == ProcessTable.UNKNOWN) {
            deadStrangers.add(dead);
        } else {
            report(peer, DIED);
        }
    }

    public void onPeerAdded(int peer) {
        if (deadStrangers.remove(processes.idOf(peer))) {
            report(peer, DIED);
        }
    }

    /** Tells whether this rank would outlive a peer's death. */
    public boolean outlives(int peer) {
        return job.outlivesDeaths() || !processes.isInWorld(peer);
    }

    /** Acts on the reports whose peers have nothing more on the way, and tells whether anything happened. */
    public boolean declare(PacketSink receiver) {
        int taken = 0;
        while (taken < MAX_POLLS_BEFORE_DECLARING && transport.poll(receiver)) {
            taken++;
        }
        for (int peer : List.copyOf(reports.keySet())) {
            Report report = requireNonNull(reports.get(peer));
            if (isRipe(peer, report)) {
                reports.remove(peer);
                processes.markDead(peer, report.cause);
                release(peer);
            }
        }
        boolean moved = taken > 0 || !untold.isEmpty();
        while (untold.pollFirst() instanceof Integer peer) {
            listeners.forEach(listener -> listener.onPeerFailed(peer));
        }
        isDue = !reports.isEmpty();
        return moved;
    }

    /** Notes that a call waits for this peer. If the peer is reported dead, collectives then get no grace period. */
    public void onWaitFor(int peer) {
        if (isDue) {
            reports.computeIfPresent(peer, (_, report) -> new Report(report.cause, report.timeNs, true));
        }
    }

    public long checkPeriodNs() {
        return scans() ? scanPeriodNs : CHECK_PERIOD_NS;
    }

    /** Looks at the peers that no launcher of this rank's watches, if it is time to. */
    public void findDeaths() {
        if (scans() && System.nanoTime() - lastScanNs >= scanPeriodNs) {
            scan();
        }
    }

    /** Returns why a peer will never answer again, or null. It is also null while a possible death is unconfirmed. */
    public @Nullable String whyFailed(int peer) {
        if (peer != processes.self()
                && processes.whyFailed(peer) == null
                && transport.whyGone(peer) instanceof String why
                && !(outlives(peer) && transport.mayHaveDied(peer) && suspect(peer, why))
                && !isDeathPending()) {
            processes.markFailed(peer, why);
            tell(peer);
        }
        return processes.whyFailed(peer);
    }

    void report(int peer, String cause) {
        if (peer != processes.self() && !processes.isDead(peer)) {
            reports.putIfAbsent(peer, new Report(cause, System.nanoTime(), !job.sparesCollectives()));
            isDue = true;
        }
    }

    private boolean isRipe(int peer, Report report) {
        long ageNs = System.nanoTime() - report.timeNs;
        boolean isSpared = collectives > 0
                && !report.isAwaited
                && ageNs < (processes.isLocal(peer) ? LOCAL_GRACE_NS : REMOTE_GRACE_NS);
        return !isSpared && (!transport.mayStillDeliver(peer) || ageNs > MAX_DELIVERY_NS);
    }

    /** Treats a peer that a transport has lost as possibly dead. Returns false if the launcher rules a death out. */
    private boolean suspect(int peer, String loss) {
        if (isWatchedByTransport(peer) && transport.hasDied(peer)) {
            reportAndAnnounce(peer, DIED);
        } else if (processes.isInWorld(peer) && job.reportsDeaths()) {
            long now = System.nanoTime();
            return !job.wouldHaveReported(peer, now - lostSinceNs.computeIfAbsent(peer, _ -> now))
                    || job.hasDied(peer)
                    || events.areDue()
                    || reports.containsKey(peer);
        } else {
            // Without earlier contact, an exit looks like a death. Assume a death: no correct program awaits an exit.
            reportAndAnnounce(peer, loss);
        }
        return true;
    }

    /** Tells whether a death is yet to be declared. It may have caused a peer's exit, so it must be reported first. */
    private boolean isDeathPending() {
        if (scansWorld) {
            scan();
        }
        return job.outlivesDeaths() && (!reports.isEmpty() || events.areDue());
    }

    private boolean isWatchedByTransport(int peer) {
        return scansWorld || !processes.isInWorld(peer);
    }

    private boolean scans() {
        return scansWorld || processes.size() > processes.worldSize();
    }

    private void scan() {
        if (job.reportedAbort() instanceof MpiException abort) {
            processes.markAborted(abort);
        }
        int scanned = 0;
        for (int peer = scansWorld ? 0 : processes.worldSize(); peer < processes.size(); peer++) {
            if (peer == processes.self() || !processes.isKnown(peer) || processes.isReleased(peer)) {
                continue;
            }
            scanned++;
            if (processes.isInWorld(peer) && job.hasDied(peer)) {
                report(peer, DIED);
            } else if (transport.hasDied(peer)) {
                reportAndAnnounce(peer, DIED);
            } else if (!processes.isInWorld(peer) && transport.hasEndedCleanly(peer)) {
                // Release the exited peer's resources, or a job that meets many other jobs would pile them up.
                processes.markFailed(peer, "has exited");
                release(peer);
            }
        }
        scanPeriodNs = Math.clamp(scanned * SCAN_PERIOD_NS_PER_PEER, MIN_SCAN_PERIOD_NS, CHECK_PERIOD_NS);
        lastScanNs = System.nanoTime();
    }

    /** Reports a death, and tells the ranks of other hosts. Ranks on the dead peer's host detect it themselves. */
    private void reportAndAnnounce(int dead, String cause) {
        if (reports.containsKey(dead)) {
            return;
        }
        report(dead, cause);
        for (int peer = 0; peer < processes.size(); peer++) {
            if (peer != processes.self()
                    && processes.isKnown(peer)
                    && processes.hostOf(peer) != processes.hostOf(dead)
                    && processes.whyFailed(peer) == null) {
                packets.sendDeath(peer, processes.idOf(dead));
            }
        }
    }

    private void release(int peer) {
        processes.markReleased(peer);
        transport.release(peer);
        lostSinceNs.remove(peer);
        tell(peer);
    }

    private void tell(int peer) {
        untold.addLast(peer);
        isDue = true;
    }
}
