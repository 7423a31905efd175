package jmpi.internal.comm;

import static java.util.Objects.requireNonNull;

import jmpi.MpiException;
import jmpi.internal.base.process.ProcessGroup;
import jmpi.internal.base.process.ProcessId;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.coll.args.CollectiveArguments;
import jmpi.internal.coll.args.InterArguments;
import jmpi.internal.coll.args.IntraArguments;
import jmpi.internal.coll.exec.CommunicatorSetup;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.context.ContextIds;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.startup.runtime.CallGuard;
import jmpi.internal.startup.runtime.RankRuntime;
import org.jspecify.annotations.Nullable;

/** One rank's part of an intra- or inter-communicator. Callers of its methods have entered the guard. */
public final class CommImpl {
    public final CallGuard guard;
    public final RankRuntime runtime;

    /** This rank's own group. */
    public final Context own;

    /** The ranks that calls name, which in an inter-communicator are the remote group. */
    public final Context context;

    public final PointToPoint pointToPoint;
    public final CommCollectives collectives;
    public final @Nullable Topology topology;
    public Attributes attributes = new Attributes();

    /** The public object, which attributes' callbacks are called with. */
    public @Nullable Object handle;

    /** Both groups of an inter-communicator: first the one whose rank 0 has the lower {@link ProcessId}. */
    private final @Nullable CommImpl union;

    private boolean freed;

    /** How many tags this rank's partitioned sends have taken. */
    long partitionTags;

    /** Makes an intra-communicator. */
    CommImpl(CallGuard guard, Context context, @Nullable Topology topology) {
        this(
                guard,
                context,
                context,
                topology,
                null,
                new IntraArguments(
                        guard.runtime.collectives,
                        guard.runtime.buffers,
                        context,
                        topology == null ? null : topology.neighborsOf(context.rank())));
    }

    private CommImpl(
            CallGuard guard,
            Context own,
            Context context,
            @Nullable Topology topology,
            @Nullable CommImpl union,
            CollectiveArguments arguments) {
        this.guard = guard;
        this.runtime = guard.runtime;
        this.own = own;
        this.context = context;
        this.topology = topology;
        this.union = union;
        if (Context.isForUser(context.context())) {
            runtime.engine.faults.communicators.onCreated(
                    context.context(), (union == null ? context : union.context).peers());
        }
        this.pointToPoint = new PointToPoint(
                guard,
                context,
                runtime.progress,
                runtime.detachedSends,
                runtime.buffers,
                runtime.trace,
                runtime.settings.isMpj());
        this.collectives = new CommCollectives(
                guard, arguments, runtime.collectives, runtime.engine, runtime.scalars, runtime.buffers);
    }

    /** Every rank of the job calls it. */
    public static CommImpl world(CallGuard guard) {
        RankRuntime runtime = guard.runtime;
        return new CommImpl(
                        guard,
                        new Context(
                                runtime.engine.ids(),
                                ContextIds.WORLD,
                                runtime.rank,
                                runtime.transports.processes().worldPeers()),
                        null)
                .withSegmentsUnlessFailed();
    }

    public static CommImpl self(CallGuard guard) {
        RankRuntime runtime = guard.runtime;
        return new CommImpl(
                guard,
                new Context(runtime.engine.ids(), ContextIds.SELF, 0, new int[] {
                    runtime.transports.processes().self()
                }),
                null);
    }

    static CommImpl inter(CallGuard guard, Context own, Context remote) {
        RankRuntime runtime = guard.runtime;
        ProcessGroup local = groupOf(runtime, own);
        ProcessGroup other = groupOf(runtime, remote);
        ProcessGroup both = comesFirst(runtime, own, remote) ? local.union(other) : other.union(local);
        CollectiveArguments arguments = new InterArguments(runtime.collectives, runtime.buffers, own, remote);
        CommImpl union = new CommImpl(
                guard,
                new Context(runtime.engine.ids(), own.context() + Context.INTERNAL, both.rank(), both.peers),
                null);
        return new CommImpl(guard, own, remote, null, union, arguments);
    }

    public int rank() {
        return context.rank();
    }

    public int size() {
        return own.size();
    }

    public ProcessGroup group() {
        return groupOf(runtime, own);
    }

    /** Returns the group whose ranks calls name. */
    public ProcessGroup peerGroup() {
        return groupOf(runtime, context);
    }

    public boolean isInter() {
        return union != null;
    }

    public void setName(String name) {
        runtime.engine.ids().name(context.context(), requireNonNull(name, "name"));
    }

    /** Returns a communicator of the same ranks for jmpi's own messages, which user receives never match. */
    public CommImpl internal() {
        return new CommImpl(guard, context.withId(context.context() + Context.INTERNAL), null);
    }

    /** Does nothing to world and self. It enters the guard itself. */
    public void free() {
        if (context.context() > ContextIds.SELF) {
            runtime.gate.ifOpen(this::freeOnce);
        }
    }

    /** Returns an intra-communicator of every rank that takes part in this one's collectives. */
    CommImpl allRanks() {
        return union == null ? this : union;
    }

    /** Tells whether this rank's group comes first in {@link #allRanks}. */
    boolean isFirstGroup() {
        return comesFirst(runtime, own, context);
    }

    /** Returns a communicator with the same groups and topology. */
    CommImpl copyWithId(long id) {
        return isInter()
                ? inter(guard.child(), own.withId(id), context.withId(id))
                : new CommImpl(guard.child(), context.withId(id), topology);
    }

    /** Lets the ranks of a new communicator, who all call this, see each other's segments. */
    CommImpl withSegments() {
        if (size() > 1) {
            CommunicatorSetup setup =
                    new CommunicatorSetup(collectives.team, runtime.collectives.segments(), CommunicatorSetup.NO_ID);
            // No lambda, which would cost each rank's start a millisecond.
            runtime.gate.enter("create");
            try {
                setup.describe(runtime.collectives);
                collectives.runDescribed();
                setup.attach(collectives.team);
            } catch (MpiException e) {
                setup.abandon();
                throw e;
            } finally {
                runtime.gate.leave();
            }
        }
        return this;
    }

    /**
     * As {@link #withSegments}, after an exchange on the parent communicator. Ranks on which that exchange failed never
     * join the setup, so a fault of the parent fails the setup too.
     *
     * @param neededAllMembers whether that exchange could fail by the death of a rank outside this communicator
     */
    CommImpl withSegmentsAfter(CommImpl parent, boolean neededAllMembers) {
        CommunicatorFaults faults = runtime.engine.faults.communicators;
        faults.beginSetup(context.context(), parent.context.context(), neededAllMembers);
        try {
            withSegments();
            // If the parent failed during the setup, early messages on this communicator may have been dropped.
            runtime.progress.checkFaults(context);
            faults.endSetup(context.context());
            return this;
        } catch (MpiException e) {
            faults.endSetup(context.context());
            freeOnce();
            throw e;
        }
    }

    /** As {@link #withSegments}, but ignores a death or a revocation, which the first collective will report. */
    private CommImpl withSegmentsUnlessFailed() {
        try {
            return withSegments();
        } catch (MpiException e) {
            if (!CommunicatorFaults.isFault(e)) {
                throw e;
            }
            return this;
        }
    }

    private static boolean comesFirst(RankRuntime runtime, Context own, Context remote) {
        ProcessTable processes = runtime.transports.processes();
        return processes.idOf(own.peer(0)).compareTo(processes.idOf(remote.peer(0))) < 0;
    }

    private static ProcessGroup groupOf(RankRuntime runtime, Context context) {
        return new ProcessGroup(context.peers(), runtime.transports.processes().self());
    }

    /** As {@link #free}, for a caller inside the engine, which may be on any thread. */
    public void freeOnce() {
        if (freed) {
            return;
        }
        collectives.checkNoCollectiveRuns();
        attributes.deleteAll(this);
        freed = true;
        guard.onFreed();
        runtime.collectives.detachSegment(collectives.team);
        runtime.engine.free(context.context());
        // A collective that is still running must hear of its members' deaths.
        collectives.team.whenIdle(() -> runtime.engine.faults.communicators.onFreed(context.context()));
    }
}
