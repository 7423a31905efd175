package jmpi.internal.engine.fault;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.base.process.ProcessGroup;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.context.ContextIds;
import org.jspecify.annotations.Nullable;

/**
 * What deaths and revocations mean for each communicator.
 *
 * <p>The rank that revokes tells every member, since those that have freed the communicator or exited pass nothing on.
 * In case it dies meanwhile, each rank that hears of it tells its next {@value #NEAR_RANKS} living members and those at
 * the powers of two beyond, and tells more when members die.
 */
public final class CommunicatorFaults {
    private static final int NEAR_RANKS = 32;

    private static final int[] NONE = {};

    private static final class State {
        int[] dead = NONE;

        /** How many deaths there had been when {@link #dead} was worked out. */
        int deaths;

        final BitSet acknowledged = new BitSet();
        final BitSet toldOfRevocation = new BitSet();
        boolean isRevoked;
        boolean isRevokedHere;
        boolean isIndivisible;

        /** A faulty communicator keeps its state after it is freed, so that its late messages are still dropped. */
        boolean isFaulty() {
            return isRevoked || dead.length > 0;
        }
    }

    private record Parent(long id, boolean needsAllMembers) {}

    /** Whether any peer has been released or any communicator revoked. Until then, messages skip the fault checks. */
    public boolean any;

    private final ProcessTable processes;
    private final ContextIds ids;
    private final FaultPackets packets;
    private final Map<Long, State> states = new HashMap<>();
    /** The parent of each communicator that is being made. A fault in the parent may keep ranks from the setup. */
    private final Map<Long, Parent> parents = new HashMap<>();

    /** Maps a follower to its leader: revoking the leader also revokes the follower. */
    private final Map<Long, Long> leaders = new HashMap<>();

    private final State healthy = new State();
    private int deaths;
    private long lastCommunicator = -1;
    private State last = healthy;

    public CommunicatorFaults(ProcessTable processes, ContextIds ids, FaultPackets packets) {
        this.processes = processes;
        this.ids = ids;
        this.packets = packets;
    }

    public static boolean isFault(Throwable thrown) {
        return thrown instanceof MpiException failure
                && (failure.reason() == MpiException.Reason.PROCESS_FAILED
                        || failure.reason() == MpiException.Reason.REVOKED);
    }

    /** Notes the peers that take part in a communicator's collectives. Its revocation may have come first. */
    public void onCreated(long communicator, int[] members) {
        ids.register(communicator, members);
        lastCommunicator = -1;
        if (any && states.get(communicator) instanceof State state) {
            state.deaths = 0;
            spread(communicator, state);
        }
    }

    /** Makes any member's death fail all point-to-point messages too, since windows and files synchronise by them. */
    public void markIndivisible(long communicator) {
        make(communicator).isIndivisible = true;
    }

    public boolean isIndivisible(long context) {
        return stateOf(context).isIndivisible;
    }

    /** Makes a new communicator's setup fail with its parent, until {@link #endSetup}. */
    public void beginSetup(long communicator, long parent, boolean needsAllMembers) {
        parents.put(communicator, new Parent(parent, needsAllMembers));
        lastCommunicator = -1;
    }

    public void endSetup(long communicator) {
        parents.remove(communicator);
        lastCommunicator = -1;
    }

    public void follow(long follower, long leader) {
        leaders.put(follower, leader);
    }

    public List<Long> followersOf(long leader) {
        return leaders.keySet().stream()
                .filter(follower -> Objects.equals(leaders.get(follower), leader))
                .toList();
    }

    public void onFreed(long communicator) {
        if (!stateOf(communicator).isFaulty()) {
            states.remove(communicator);
        }
        ids.forget(communicator);
        leaders.remove(communicator);
        lastCommunicator = -1;
    }

    /** Hears that a peer has been marked as dead or gone. */
    public void onPeerFailed(int peer) {
        any |= processes.isReleased(peer);
        deaths += processes.isDead(peer) ? 1 : 0;
        states.forEach(this::spread);
    }

    /** Marks a communicator as revoked and tells members other than the informant. Returns false if it already was. */
    public boolean revoke(long communicator, int informant) {
        State state = make(communicator);
        state.toldOfRevocation.set(informant);
        if (state.isRevoked) {
            return false;
        }
        state.isRevoked = true;
        state.isRevokedHere = informant == processes.self();
        any = true;
        spread(communicator, state);
        return true;
    }

    public boolean isRevoked(long context) {
        return any && stateOf(context).isRevoked;
    }

    /** Lets wildcard receives go on despite the deaths that are known now. */
    public void acknowledge(long communicator) {
        IntStream.of(stateOf(communicator).dead)
                .forEach(peer -> make(communicator).acknowledged.set(peer));
    }

    public int acknowledgedCount(long communicator) {
        return any ? stateOf(communicator).acknowledged.cardinality() : 0;
    }

    /** Tells whether no message of a context will ever be received again. */
    public boolean hasFailed(long context) {
        State state = stateOf(context);
        return state.isRevoked
                || (state.dead.length > 0
                        && (Context.isForCollectives(context) || (state.isIndivisible && Context.isForUser(context))));
    }

    /** Returns the failure of a call that needs all of a communicator's members, or null. */
    public @Nullable MpiException ofCommunicator(long context) {
        if (!any) {
            return null;
        }
        State state = stateOf(context);
        if (state.isRevoked) {
            return new MpiException(
                    MpiException.Reason.REVOKED, ids.nameOf(context) + " has been revoked; call shrink for a new one");
        }
        return state.dead.length == 0 ? null : processes.death(state.dead);
    }

    /** Returns the failure of a message to or from a peer, or null. */
    public @Nullable MpiException ofMessage(long context, int peer) {
        if (hasFailed(context)) {
            return ofCommunicator(context);
        }
        return processes.isReleased(peer) ? processes.unreachable(peer, "has exited") : null;
    }

    /** Returns what a wait for a message from any of some peers has to throw, or null. */
    public @Nullable MpiException ofWildcard(long context, int[] candidates) {
        State state = stateOf(context);
        if (state.isRevoked) {
            return ofCommunicator(context);
        }
        if (state.dead.length == state.acknowledged.cardinality()) {
            return null;
        }
        int[] dead = IntStream.of(candidates)
                .filter(peer -> processes.isDead(peer) && !state.acknowledged.get(peer))
                .toArray();
        if (dead.length == 0) {
            return null;
        }
        MpiException death = processes.death(dead);
        return new MpiException(
                death.reason(),
                death.worldRanks(),
                death.getMessage() + "; to go on receiving from ANY_SOURCE, call acknowledgeFailures");
    }

    private State make(long communicator) {
        lastCommunicator = -1;
        return states.computeIfAbsent(communicator, _ -> new State());
    }

    /** Caches the last result, because after a first fault every send and receive asks for its communicator's state. */
    private State stateOf(long context) {
        long communicator = Context.communicatorOf(context);
        if (communicator != lastCommunicator || last.deaths != deaths) {
            State state = ownStateOf(communicator);
            if (!parents.isEmpty() && !state.isFaulty() && parents.get(communicator) instanceof Parent parent) {
                State inherited = ownStateOf(Context.communicatorOf(parent.id));
                state = inherited.isRevoked || (parent.needsAllMembers && inherited.isFaulty()) ? inherited : state;
            }
            lastCommunicator = communicator;
            last = state;
        }
        return last;
    }

    private State ownStateOf(long communicator) {
        int[] members = deaths == 0 ? null : ids.membersOf(communicator);
        State state = members == null ? states.getOrDefault(communicator, healthy) : make(communicator);
        if (members != null && state.deaths != deaths) {
            state.dead = IntStream.of(members).filter(processes::isDead).toArray();
        }
        state.deaths = deaths;
        return state;
    }

    private void spread(long communicator, State state) {
        if (!state.isRevoked || !(ids.membersOf(communicator) instanceof int[] members)) {
            return;
        }
        int[] living = IntStream.of(members)
                .filter(peer -> processes.whyFailed(peer) == null)
                .toArray();
        int own = new ProcessGroup(living, processes.self()).rank();
        for (int distance = 1;
                distance < living.length;
                distance += state.isRevokedHere || distance < NEAR_RANKS ? 1 : distance) {
            int peer = living[(own + distance) % living.length];
            if (!state.toldOfRevocation.get(peer)) {
                state.toldOfRevocation.set(peer);
                packets.sendRevoke(peer, communicator);
            }
        }
    }
}
