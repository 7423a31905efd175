package jmpi.internal.engine.profile;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.profile.RankProfile.Sample;
import jmpi.internal.engine.profile.RankProfile.Total;
import jmpi.internal.engine.profile.Timeline.Span;
import org.jspecify.annotations.Nullable;

/**
 * Times every call of one rank. Callers are the only thread or hold the engine's lock. Any thread may take a
 * {@link #snapshot}, which reads the sums without a lock, and so may be off by the call that is just ending.
 */
public final class CallProfiler {
    private static final int MAX_OPEN_CALLS = 64;

    /** The key for the part of a call that follows a callback into the program. It adds time, but no count. */
    public record RestOf(String call) {}

    private static final class Sum {
        final String call;
        long count;
        long ns;
        long waitNs;

        Sum(String call) {
            this.call = call;
        }
    }

    public final TrafficCounter traffic;

    private final ProcessTable processes;
    private final long originNs;
    private final @Nullable ThreadLocal<OpenCall> callOfThread;
    private final IdentityHashMap<Object, Sum> byKey = new IdentityHashMap<>();
    private final Map<String, Sum> byName = new ConcurrentHashMap<>();
    private final Set<OpenCall> openCalls = ConcurrentHashMap.newKeySet();
    private final SiteSampler sampler = new SiteSampler();
    private final Timeline timeline;
    private final long startNs;
    private OpenCall latest = new OpenCall();
    private int threadsInCalls;

    /** When {@code threadsInCalls} last changed from or to 0. */
    private long changeNs;

    private long inCallsNs;

    /** The origin is the {@link System#nanoTime} at which the job's clock shows 0. */
    public CallProfiler(ProcessTable processes, long originNs, boolean hasThreads) {
        this.processes = processes;
        this.originNs = originNs;
        this.callOfThread = hasThreads ? ThreadLocal.withInitial(OpenCall::new) : null;
        this.traffic = new TrafficCounter(processes);
        this.timeline = new Timeline(processes.worldSize());
        this.startNs = System.nanoTime();
        this.changeNs = startNs;
    }

    /** Loads what recording needs, which is better done before the ranks' clocks start. */
    public static void prepare(ProcessTable processes) {
        CallProfiler trial = new CallProfiler(processes, 0, false);
        trial.begin("");
        var _ = trial.sampler.sample(trial.latest, 1);
        trial.end();
    }

    /**
     * Starts a call, unless it is inside another. The key is a constant name, or a lambda that stands for the method
     * that made it.
     */
    public void begin(Object key) {
        OpenCall call = ownCall();
        if (call.depth++ > 0) {
            return;
        }
        call.startNs = System.nanoTime();
        call.gapNs = 0;
        if (threadsInCalls++ == 0) {
            call.gapNs = call.startNs - changeNs;
            changeNs = call.startNs;
        }
        call.thread = Thread.currentThread();
        call.key = key instanceof String || key instanceof RestOf ? key : key.getClass();
        call.waitNs = 0;
        call.peer = Ranks.ANY;
        call.waitsForReceive = false;
        call.sends = false;
        call.isPaused = false;
        latest = call;
        if (callOfThread != null) {
            openCalls.add(call);
        }
    }

    public void end() {
        OpenCall call = ownCall();
        if (--call.depth > 0) {
            return;
        }
        long now = System.nanoTime();
        long ns = now - call.startNs;
        if (callOfThread != null) {
            openCalls.remove(call);
        }
        if (--threadsInCalls == 0) {
            inCallsNs += now - changeNs;
            changeNs = now;
        }
        try {
            Sum sum = byKey.get(call.key) instanceof Sum known ? known : addSum(call.key);
            sum.count += call.key instanceof RestOf ? 0 : 1;
            sum.ns += ns;
            sum.waitNs += call.waitNs;
            boolean isSampled = sampler.isDue(call, ns);
            if (isSampled || ns >= timeline.shortestNs()) {
                keep(call, sum.call, ns, isSampled);
            }
        } catch (VirtualMachineError noRoom) {
            // The call has had its effect, and must not seem to have failed.
        }
    }

    /** Call it before each pause of a wait. {@code isFirst} marks the first pause since anything moved. */
    public void beforePause(boolean isFirst, int peer, boolean isReceive) {
        OpenCall call = ownCall();
        call.peer = worldRankOf(peer);
        call.waitsForReceive = isReceive;
        call.isPaused = true;
        if (isFirst || call.lastPauseNs - call.startNs < 0) {
            call.lastPauseNs = System.nanoTime();
        }
    }

    public void afterPause() {
        OpenCall call = ownCall();
        long now = System.nanoTime();
        call.waitNs += now - call.lastPauseNs;
        call.lastPauseNs = now;
        call.isPaused = false;
    }

    /** Hears whose message has ended a wait, which for a wildcard was not known before. */
    public void onWaitEnd(int peer) {
        OpenCall call = ownCall();
        if (call.waitsForReceive && call.peer == Ranks.ANY) {
            call.peer = worldRankOf(peer);
        }
    }

    public void onSend(int peer, long bytes, boolean isArray, boolean isUsers) {
        traffic.onMessage(peer, bytes, isArray);
        if (isUsers) {
            ownCall().sends = true;
        }
    }

    /** Returns the profile so far. It includes unfinished calls, since a job that hangs spends its time in them. */
    public RankProfile snapshot() {
        List<Sample> samples = sampler.snapshot();
        Timeline spans = timeline.copy(MAX_OPEN_CALLS);
        List<Total> totals = new ArrayList<>();
        long allWaitNs = 0;
        for (Sum sum : byName.values()) {
            totals.add(new Total(sum.call, sum.count, sum.ns, sum.waitNs));
            allWaitNs += sum.waitNs;
        }
        long now = System.nanoTime();
        for (OpenCall call : openCalls.isEmpty()
                ? List.of(latest)
                : openCalls.stream().limit(MAX_OPEN_CALLS).toList()) {
            CallSite site = CallSite.of(call.thread.getStackTrace());
            boolean isInCall = call.depth > 0;
            long callNs = isInCall ? Math.max(0, now - call.startNs) : 0;
            long waitNs = Math.clamp(call.waitNs + (call.isPaused ? now - call.lastPauseNs : 0), 0, callNs);
            long gapNs = isInCall ? call.gapNs : Math.max(0, now - changeNs);
            long lateGcNs = Math.min(gapNs, sampler.unsampledGcNs());
            samples.add(new Sample(site, call.sender(), false, callNs, waitNs, gapNs - lateGcNs, lateGcNs));
            if (isInCall) {
                String name = call.key instanceof String given ? given : site.call();
                totals.add(new Total(name, 1, callNs, waitNs));
                allWaitNs += waitNs;
                spans.add(new Span(
                        name, site.line(), call.thread.threadId(), call.startNs - originNs, callNs, call.peer));
            }
        }

        long elapsedNs = now - startNs;
        long gcNs = Math.min(elapsedNs, sampler.gcNs());
        long mpiNs = Math.clamp(
                inCallsNs + (threadsInCalls > 0 ? now - changeNs : 0) - sampler.gcInCallsNs(), 0, elapsedNs - gcNs);
        return new RankProfile(
                startNs - originNs,
                elapsedNs - gcNs - mpiNs,
                mpiNs,
                Math.min(mpiNs, allWaitNs),
                gcNs,
                totals,
                samples,
                spans,
                traffic.snapshot());
    }

    private OpenCall ownCall() {
        return callOfThread == null ? latest : callOfThread.get();
    }

    private int worldRankOf(int peer) {
        return peer >= 0 && processes.isInWorld(peer) ? peer : Ranks.ANY;
    }

    private void keep(OpenCall call, String name, long ns, boolean isSampled) {
        String line = isSampled ? sampler.sample(call, ns).line() : "";
        if (ns >= timeline.shortestNs()) {
            timeline.add(new Span(name, line, call.thread.threadId(), call.startNs - originNs, ns, call.peer));
        }
    }

    private Sum addSum(Object key) {
        String name = switch (key) {
            case String given -> given;
            case RestOf rest -> rest.call;
            default -> CallSite.entryOf(new Throwable().getStackTrace());
        };
        Sum sum = byName.computeIfAbsent(name, Sum::new);
        byKey.put(key, sum);
        return sum;
    }
}
