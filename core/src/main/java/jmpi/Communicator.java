package jmpi;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import jmpi.internal.coll.Call;
import jmpi.internal.coll.CommunicatorSetup;
import jmpi.internal.coll.Runners;
import jmpi.internal.coll.Team;
import jmpi.internal.p2p.Context;
import jmpi.internal.p2p.ContextIds;
import jmpi.internal.p2p.Engine;

/**
 * Ranks with their own stream of messages, which no other communicator's calls can match. A {@link Comm} joins one
 * group of ranks, and an {@link InterComm} two.
 *
 * <p>Every rank must make the same collective calls in the same order, with the same root, operation, type and counts.
 * A call that is refused for a bad argument has done nothing, and can be made again. A collective that fails part-way
 * leaves the communicator unusable.
 */
public abstract sealed class Communicator extends CollectiveCalls implements AutoCloseable
        permits IntraCalls, InterComm {
    /** As a source, matches a message from any rank. */
    public static final int ANY_SOURCE = Engine.ANY;

    /** As a receive's tag, matches any tag. */
    public static final int ANY_TAG = Engine.ANY;

    /** A rank that is nobody: sending to it or receiving from it does nothing, at once. */
    public static final int NULL_RANK = Call.BYSTANDER;

    /** Stands for no rank or count. */
    public static final int UNDEFINED = -32766;

    private Attributes attributes = new Attributes();
    private Map<String, String> info = Map.of();
    private boolean freed;

    Communicator(Gate gate, Context own, Context peers, Arguments arguments) {
        super(gate, own, peers, arguments);
    }

    /** Returns the ranks of this process's own group. Any thread may call it, at any time. */
    public Group group() {
        return new Group(own.peers(), session.rank);
    }

    /** Compares two communicators' groups. */
    public Similarity compare(Communicator other) {
        if (equals(other)) {
            return Similarity.IDENTICAL;
        }
        if (this instanceof InterComm != other instanceof InterComm) {
            return Similarity.UNEQUAL;
        }
        return Collections.max(List.of(
                Similarity.CONGRUENT,
                group().compare(other.group()),
                peerGroup().compare(other.peerGroup())));
    }

    /**
     * Collectively makes a communicator with the same ranks, topology and error handler, as a library needs to keep its
     * messages apart. Attributes are copied as their keys say; the name and the info are not.
     */
    public abstract Communicator dup();

    /** Starts a {@link #dup}. */
    public abstract ValueRequest<? extends Communicator> idup();

    /** Returns the calls that send and receive Java objects by the given codec. */
    public <T> ObjectCalls<T> objects(Codec<T> codec) {
        return new ObjectCalls<>(this, codec);
    }

    /** As {@link #objects(Codec)}, by {@linkplain Codec#serialization Java serialisation}. */
    public <T> ObjectCalls<T> objects(Class<T> type) {
        return objects(Codec.serialization(type));
    }

    /** Returns what stall reports and flight recordings call the communicator. */
    public String name() {
        return gate.call(context::name);
    }

    /** Names the communicator on this rank. */
    public void setName(String name) {
        gate.run(() -> session.engine.ids().name(context.context(), requireNonNull(name, "name")));
    }

    /** Returns the hints that were set. jmpi keeps them for the program, and acts on none. */
    public Map<String, String> info() {
        return gate.call(() -> info);
    }

    /** Replaces the hints on this rank. */
    public void setInfo(Map<String, String> hints) {
        gate.run(() -> info = Map.copyOf(hints));
    }

    /** Returns the error handler. */
    public ErrorHandler errorHandler() {
        return gate.call(() -> gate.handler);
    }

    /** Sets the error handler on this rank. Communicators and windows that are made from this one later inherit it. */
    public void setErrorHandler(ErrorHandler handler) {
        gate.run(() -> gate.handler = requireNonNull(handler, "handler"));
    }

    /** Returns the value that this rank keeps under a key. */
    public <T> Optional<T> attribute(Attribute<T> key) {
        return gate.call(() -> attributes.get(key));
    }

    /** Keeps a value on this rank, having deleted the key's old one. */
    public <T> void setAttribute(Attribute<T> key, T value) {
        gate.run(() -> attributes.set(this, key, value));
    }

    /** Deletes a key's value, if it has one. */
    public void deleteAttribute(Attribute<?> key) {
        gate.run(() -> attributes.delete(this, key));
    }

    /**
     * Frees the communicator on this rank, without waiting for the others. Requests that have started still complete.
     * Closing again does nothing, and neither does closing world or self, which last as long as their {@link Mpi}.
     */
    @Override
    public void close() {
        if (context.context() > ContextIds.SELF) {
            session.ifOpen(this::free);
        }
    }

    /** Returns a communicator of every rank that takes part in this one's collectives. */
    abstract Comm everyone();

    final Group peerGroup() {
        return new Group(context.peers(), session.rank);
    }

    final void deleteAttributes() {
        attributes.deleteAll(this);
    }

    /** Returns the gate of something that is made from this communicator. */
    final Gate childGate() {
        return new Gate(session, gate.handler);
    }

    /** @param maker makes a communicator like this one, given its id */
    final <C extends Communicator> C duplicate(LongFunction<C> maker) {
        return gate.call(() -> {
            Duplication<C> duplication = new Duplication<>(this, maker, true);
            duplication.describe();
            everyone().runDescribed();
            return duplication.finish();
        });
    }

    final <C extends Communicator> ValueRequest<C> startDuplicate(LongFunction<C> maker) {
        return gate.call(() -> {
            Duplication<C> duplication = new Duplication<>(this, maker, false);
            Comm everyone = everyone();
            duplication.describe();
            Request exchange = new Request(everyone.gate, session.collectives.start(everyone.team), Type.BYTE);
            return new ValueRequest<>(exchange, _ -> new Gate(session, gate.handler).call(duplication::finish));
        });
    }

    private void free() {
        if (freed) {
            return;
        }
        checkNoCollectiveRuns();
        deleteAttributes();
        freed = true;
        gate.unusable = "the communicator was freed by close()";
        session.collectives.boards().detach(team);
        session.engine.free(context.context());
    }

    /** A duplicate needs one exchange, of an id and of boards. */
    private static final class Duplication<C extends Communicator> {
        private final LongFunction<C> maker;
        private final Attributes attributes;
        private final Runners runners;
        private final CommunicatorSetup setup;

        Duplication(Communicator original, LongFunction<C> maker, boolean waits) {
            this.maker = maker;
            this.runners = original.session.collectives;
            this.attributes = copyAttributes(original, waits);
            this.setup = new CommunicatorSetup(
                    original.everyone().team,
                    original instanceof Comm ? runners.boards() : null,
                    original.session.engine.ids().propose());
        }

        /** If a callback throws, this rank still takes part, or the others would take its next call for this one. */
        private static Attributes copyAttributes(Communicator original, boolean waits) {
            try {
                return original.attributes.copy(original);
            } catch (Throwable e) {
                Team team = original.everyone().team;
                Engine engine = original.session.engine;
                CommunicatorSetup setup =
                        new CommunicatorSetup(team, null, engine.ids().propose());
                setup.describe(original.session.collectives);
                Runnable tellOthers = () -> engine.failCollectives(setup.id());
                if (waits) {
                    original.everyone().runDescribed();
                    tellOthers.run();
                } else {
                    engine.whenDone(original.session.collectives.start(team), tellOthers);
                }
                throw e;
            }
        }

        void describe() {
            setup.describe(runners);
        }

        C finish() {
            C copy = maker.apply(setup.id());
            ((Communicator) copy).attributes = attributes;
            setup.attach(copy.team);
            return copy;
        }
    }
}
