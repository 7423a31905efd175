package jmpi.internal.coll.hierarchy;

import jmpi.internal.coll.shm.CollectiveSegment;
import jmpi.internal.engine.context.Context;
import org.jspecify.annotations.Nullable;

/** The ranks of a communicator, or of one level of it, as collectives see them. */
public final class Team {
    /** Hears of a call that failed part-way. */
    public interface Owner {
        void onCollectiveFailure();
    }

    private static final int PERSISTENT = 1 << 30;

    /** The host count of an inter-communicator's teams. No row of a tuning table matches it. */
    private static final int UNCOUNTED = 0;

    public final Context context;
    public final int hostCount;

    /** Null if one of the two levels would have nothing to do. */
    public final @Nullable HostHierarchy hosts;

    /** This rank's own group, if the context's ranks are another one. */
    public final @Nullable Team ownGroup;

    public @Nullable CollectiveSegment segment;

    public @Nullable Owner owner;

    /** How many nonblocking calls are under way. {@link #onIdle} runs when the last one finishes. */
    private int running;

    private @Nullable Runnable onIdle;

    private int calls;

    /** Makes a team of one level. */
    Team(Context context, int hostCount) {
        this(context, hostCount, null, null);
    }

    private Team(Context context, int hostCount, @Nullable HostHierarchy hosts, @Nullable Team ownGroup) {
        this.context = context;
        this.hostCount = hostCount;
        this.hosts = hosts;
        this.ownGroup = ownGroup;
    }

    /** @param hosts those of a communicator with the same ranks */
    static Team of(Context communicator, int hostCount, @Nullable HostHierarchy hosts) {
        return new Team(
                communicator.forCollectives(),
                hostCount,
                hosts == null ? null : new HostHierarchy(hosts, communicator),
                null);
    }

    /** Returns the team of two groups. Both contexts have the communicator's id. */
    public static Team between(Context own, Context remote) {
        Team ownGroup = new Team(own.withId(own.context() + Context.ON_HOST), UNCOUNTED);
        return new Team(remote.forCollectives(), UNCOUNTED, null, ownGroup);
    }

    /** Each call has its own tag, so that calls which overlap, or ranks out of step, cannot mix up their messages. */
    public int nextTag() {
        return calls++ & (PERSISTENT - 1);
    }

    /** Returns a tag that ordinary calls never get, however many are made while it is in use. */
    public int nextPersistentTag() {
        return nextTag() | PERSISTENT;
    }

    public void onStarted() {
        running++;
    }

    public void onFinished() {
        if (--running == 0 && onIdle instanceof Runnable action) {
            onIdle = null;
            action.run();
        }
    }

    /** Runs an action now, or once no nonblocking call is under way. */
    public void whenIdle(Runnable action) {
        if (running == 0) {
            action.run();
        } else {
            onIdle = action;
        }
    }

    /** Returns the team of this host's ranks, which a segment serves. Null if several hosts have one rank each. */
    public @Nullable Team onHost() {
        return hosts != null ? hosts.local : hostCount == 1 ? this : null;
    }

    /** Returns the team of one rank from each host, if there are several hosts and this rank is among those. */
    public @Nullable Team acrossHosts() {
        return hosts != null ? hosts.leaders : hostCount == 1 ? null : this;
    }
}
