package jmpi.internal.engine.fault;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.BitSet;
import jmpi.MpiException;
import jmpi.internal.base.process.ProcessGroup;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.fault.AgreementMessage.Kind;
import jmpi.internal.engine.operation.CompletionQueue;
import jmpi.internal.engine.operation.CompoundOperation;
import jmpi.internal.engine.operation.PendingOperation;
import org.jspecify.annotations.Nullable;

/**
 * One uniform agreement among a communicator's ranks, of which any may die meanwhile. The <em>coordinator</em> is the
 * lowest rank that has not failed.
 *
 * <pre>
 * each rank                coordinator
 *   |-- CONTRIBUTE ----------->|   once all have, or have failed, it decides
 *   |&lt;-- PREPARE: decision ----|
 *   |-- PREPARED ------------->|   once all have, or have failed
 *   |&lt;-- COMMIT: decision -----|
 * </pre>
 *
 * <p>No rank returns before every survivor holds the decision. So a new coordinator that holds one repeats it, and one
 * that holds none is free to decide anew. Ranks that have returned may close, and otherwise answer with a COMMIT.
 */
public final class Agreement extends CompoundOperation {
    private static final int NOBODY = -1;

    final int sequence;
    final int rank;
    private final Agreements owner;
    private final long communicator;
    private final int[] members;
    private final BitSet contributors = new BitSet();
    private final BitSet preparedRanks = new BitSet();
    private final ArrayDeque<PendingOperation> leaving = new ArrayDeque<>();
    private Decision contributions;
    private int contributedTo = NOBODY;
    private @Nullable Decision prepared;
    private int preparedBy = NOBODY;
    private @Nullable Decision decision;

    /** The coordinator has heard from all ranks below this one, in the present phase. */
    private int awaited;

    Agreement(Agreements owner, long communicator, int sequence, int[] members, Decision contribution) {
        super(communicator + Context.COLLECTIVES, Ranks.ANY);
        this.owner = owner;
        this.communicator = communicator;
        this.sequence = sequence;
        this.members = members;
        this.rank = new ProcessGroup(members, owner.processes.self()).rank();
        this.contributions = contribution;
    }

    @Override
    public boolean outlivesPeers() {
        return true;
    }

    /** Returns the decision. Call it only after the agreement has completed. */
    public Decision decision() {
        return requireNonNull(decision);
    }

    boolean isDecided() {
        return decision != null;
    }

    void onMessage(AgreementMessage message) {
        switch (message.kind()) {
            case CONTRIBUTE -> {
                contributors.set(message.sender());
                contributions = contributions.and(message.value());
            }
            case PREPARE -> {
                // Ignore a dead coordinator's PREPARE that arrives after its successor's.
                if (message.sender() >= preparedBy) {
                    prepared = message.value();
                    preparedBy = message.sender();
                    send(preparedBy, Kind.PREPARED, prepared);
                }
            }
            case PREPARED -> preparedRanks.set(message.sender());
            case COMMIT -> decide(message.value());
        }
    }

    /** Takes the steps that need no waiting. */
    void advance() {
        int coordinator = 0;
        while (hasFailed(coordinator)) {
            coordinator++;
        }
        if (coordinator == rank) {
            coordinate();
            return;
        }
        waitsFor(members[coordinator]);
        if (contributedTo != coordinator) {
            contributedTo = coordinator;
            send(coordinator, Kind.CONTRIBUTE, withFailures());
        }
    }

    /** Completes the agreement once its COMMIT packets have left, so that no rank waits for this rank's next call. */
    void completeOnceSent(CompletionQueue completions) {
        leaving.removeIf(PendingOperation::isDone);
        if (leaving.pollLast() instanceof PendingOperation packet) {
            completions.whenDone(packet, () -> completeOnceSent(completions));
        } else {
            completions.complete(this);
        }
    }

    private void coordinate() {
        if (preparedBy != rank) {
            if (prepared == null && !haveAllAnswered(contributors)) {
                return;
            }
            prepared = prepared == null ? withFailures() : prepared;
            preparedBy = rank;
            awaited = 0;
            for (int member = rank + 1; member < members.length; member++) {
                send(member, Kind.PREPARE, prepared);
            }
        }
        if (haveAllAnswered(preparedRanks)) {
            decide(requireNonNull(prepared));
        }
    }

    private boolean haveAllAnswered(BitSet answers) {
        while (awaited < members.length && (awaited == rank || answers.get(awaited) || hasFailed(awaited))) {
            awaited++;
        }
        waitsFor(awaited < members.length ? members[awaited] : Ranks.ANY);
        return awaited == members.length;
    }

    private Decision withFailures() {
        Decision known = Decision.contribution(-1, Integer.MAX_VALUE, 0);
        for (int member = 0; member < members.length; member++) {
            if (hasFailed(member)) {
                (owner.processes.isDead(members[member]) ? known.dead() : known.exited()).set(member);
            }
        }
        return contributions.and(known);
    }

    private void decide(Decision value) {
        decision = value;
        contributors.or(preparedRanks);
        contributors.stream().forEach(member -> send(member, Kind.COMMIT, value));
        value.dead().stream().forEach(member -> owner.notices.onDeath(owner.processes.idOf(members[member])));
        if (value.excludes(rank)) {
            fail(new MpiException(
                    MpiException.Reason.UNREACHABLE,
                    "the other ranks could not reach this one, and went on without it"));
        }
    }

    private boolean hasFailed(int member) {
        return owner.processes.whyFailed(members[member]) != null;
    }

    private void send(int member, Kind kind, Decision value) {
        if (!hasFailed(member)) {
            PendingOperation packet = owner.packets.sendAgreement(
                    members[member], communicator, new AgreementMessage(kind, sequence, rank, value).encode());
            if (kind == Kind.COMMIT) {
                leaving.addLast(packet);
            }
        }
    }
}
