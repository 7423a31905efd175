package mpi;

import java.util.function.Function;
import jmpi.Communicator;
import jmpi.InterComm;
import jmpi.Similarity;
import jmpi.ValueRequest;
import org.jspecify.annotations.Nullable;

/** A communicator. It and the {@linkplain #toJmpi one of core} that it stands for carry the same messages. */
public class Comm extends MpjMessages implements Freeable, Cloneable {
    /** For {@link Intracomm#splitType}: the ranks that share memory. */
    public static final int TYPE_SHARED = 0;

    private Attributes attributes = new Attributes(Attributes.Kind.COMMUNICATOR);
    private String name = "";
    private @Nullable Request duplication;

    Comm(Errors errors) {
        super(errors);
    }

    /** {@code MPI_Comm_compare}. */
    public static int compare(Comm first, Comm second) {
        return first.errors.call(() -> similarity(first.core().compare(second.core())));
    }

    /** {@code MPI_Comm_compare}. */
    public static int Compare(Comm first, Comm second) {
        return Errors.MPJ.call(() -> similarity(first.core().compare(second.core())));
    }

    /** {@code MPI_Comm_create_keyval}. */
    public static int createKeyval() {
        return Attributes.createKey(Attributes.Kind.COMMUNICATOR);
    }

    /** {@code MPI_Comm_free_keyval}. */
    public static void freeKeyval(int keyval) {
        Errors.WORLD.run(() -> Attributes.freeKey(Attributes.Kind.COMMUNICATOR, keyval));
    }

    /** {@code MPI_Reduce_local}. */
    public static void reduceLocal(@Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op) {
        Errors.WORLD.run(() -> Job.current()
                .reduceLocal(
                        Span.unsigned(inBuf, count, type).view(),
                        Span.unsigned(inOutBuf, count, type).view(),
                        Op.on(op, type)));
    }

    static int similarity(Similarity similarity) {
        return switch (similarity) {
            case IDENTICAL -> MPI.IDENT;
            case CONGRUENT -> MPI.CONGRUENT;
            case SIMILAR -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
        };
    }

    /** Returns the same communicator in jmpi's own API. Freeing either frees both. */
    public Communicator toJmpi() {
        return core();
    }

    /** {@code MPI_Comm_rank}. */
    public int getRank() {
        return core(errors).rank();
    }

    /** {@code MPI_Comm_size}. */
    public int getSize() {
        return core(errors).size();
    }

    /** {@code MPI_Comm_group}. */
    public Group getGroup() {
        return new Group(core(errors).group());
    }

    /** {@code MPI_Comm_test_inter}. */
    public boolean isInter() {
        return core(errors) instanceof InterComm;
    }

    /**
     * {@code MPI_Topo_test}: returns {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} or
     * {@link MPI#UNDEFINED}.
     */
    public int getTopology() {
        return topologyOf(core(errors));
    }

    /** {@code MPI_Comm_rank}. */
    public int Rank() {
        return core(Errors.MPJ).rank();
    }

    /** {@code MPI_Comm_size}. */
    public int Size() {
        return core(Errors.MPJ).size();
    }

    /** {@code MPI_Comm_group}. */
    public Group Group() {
        return new Group(core(Errors.MPJ).group());
    }

    /** {@code MPI_Comm_test_inter}. */
    public boolean Test_inter() {
        return core(Errors.MPJ) instanceof InterComm;
    }

    /** {@code MPI_Topo_test}. */
    public int Topo_test() {
        return topologyOf(core(Errors.MPJ));
    }

    public boolean Is_null() {
        return isNull();
    }

    /** {@code MPI_Comm_dup}: as {@link #dup}, except that a failure is thrown. */
    @Override
    public Comm clone() {
        return Errors.MPJ.call(this::duplicate);
    }

    /** {@code MPI_Comm_dup}. */
    public Comm dup() {
        return errors.call(this::duplicate);
    }

    /** {@code MPI_Comm_idup}: the result can be used once its {@link #getRequest} is complete. */
    public Comm iDup() {
        return errors.call(() -> {
            ValueRequest<? extends Communicator> request = core().idup();
            Comm copy = copyWithoutCore();
            Request duplication = new Request(errors, new Pending(request, outcome -> {
                copy.core();
                return new Status(outcome);
            }));
            copy.duplication = duplication;
            copy.promise(() -> {
                duplication.isSeen = true;
                return request.value();
            });
            return copy;
        });
    }

    /** {@code MPI_Comm_dup_with_info}. */
    public Comm dupWithInfo(Info info) {
        Comm copy = dup();
        copy.setInfo(info);
        return copy;
    }

    /** Returns the request of the {@link #iDup} that made this communicator, or else null. */
    public @Nullable Request getRequest() {
        return duplication;
    }

    /** {@code MPI_Intercomm_create}: this communicator is the one that holds both leaders. */
    public Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag) {
        return localComm.errors.call(() -> join(localComm, localLeader, remoteLeader, tag));
    }

    /** {@code MPI_Intercomm_create}: this communicator is the one that holds both leaders. */
    public Intercomm Create_intercomm(Comm localComm, int localLeader, int remoteLeader, int tag) {
        return Errors.MPJ.call(() -> join(localComm, localLeader, remoteLeader, tag));
    }

    /** {@code MPI_Comm_free}. */
    @Override
    public void free() {
        errors.run(this::close);
    }

    /** {@code MPI_Comm_free}. */
    public void Free() {
        Errors.MPJ.run(this::close);
    }

    /**
     * {@code MPI_Comm_disconnect}: the same as {@link #free}. A job never waits for another at its end, so there is no
     * tie to cut.
     */
    public void disconnect() {
        free();
    }

    /** {@code MPI_Abort}: ends the whole job, with the code's lowest byte as its exit status, or 1 if that is 0. */
    public void abort(int errorcode) {
        Job.current().abort(errorcode & 0xff, "the program asked for it, with error code " + errorcode);
    }

    /** {@code MPI_Abort}: as {@link #abort}. */
    public void Abort(int errorcode) {
        abort(errorcode);
    }

    /** {@code MPI_Comm_set_errhandler}. */
    public void setErrhandler(Errhandler errhandler) {
        errors.set(errhandler);
    }

    /** {@code MPI_Comm_get_errhandler}. */
    public Errhandler getErrhandler() {
        return errors.handler;
    }

    /** {@code MPI_Comm_call_errhandler}. */
    public void callErrhandler(int errorCode) {
        errors.raise(errorCode);
    }

    /**
     * {@code MPI_Comm_set_errhandler}: as {@link MPI#Errorhandler_set}, since MPJ's calls have one handler for all
     * communicators.
     */
    public void Errhandler_set(Errhandler errhandler) {
        MPI.Errorhandler_set(errhandler);
    }

    /** {@code MPI_Comm_get_errhandler}. */
    public Errhandler Errorhandler_get() {
        return MPI.Errorhandler_get();
    }

    /** {@code MPI_Comm_set_name}. */
    public void setName(String name) {
        errors.run(() -> core().setName(name));
        this.name = name;
    }

    /** {@code MPI_Comm_get_name}. */
    public String getName() {
        return name;
    }

    /** {@code MPI_Comm_set_info}. */
    public void setInfo(Info info) {
        errors.run(() -> core().setInfo(Info.hintsOf(info)));
    }

    /** {@code MPI_Comm_get_info}. */
    public Info getInfo() {
        return new Info(errors.call(() -> core().info()));
    }

    /** {@code MPI_Comm_set_attr}: keeps a serialised copy of the value. */
    public void setAttr(int keyval, @Nullable Object value) {
        errors.run(() -> attributes.set(keyval, value));
    }

    /** {@code MPI_Comm_get_attr}. */
    public @Nullable Object getAttr(int keyval) {
        return errors.<@Nullable Object>call(() -> attribute(keyval));
    }

    /** {@code MPI_Comm_delete_attr}. */
    public void deleteAttr(int keyval) {
        errors.run(() -> attributes.delete(keyval));
    }

    /** {@code MPI_Comm_get_attr}. */
    public @Nullable Object Attr_get(int keyval) {
        return Errors.MPJ.<@Nullable Object>call(() -> attribute(keyval));
    }

    /** {@code MPI_Comm_delete_attr}. */
    public void Attr_delete(int keyval) {
        Errors.MPJ.run(() -> attributes.delete(keyval));
    }

    /** Returns a null communicator of this one's class. */
    Comm blank(Errors own) {
        return new Comm(own);
    }

    /** Makes a communicator that inherits this one's error handler; a null one if {@code core} is null. */
    final <C extends Comm> C child(Function<Errors, C> kind, @Nullable Communicator core) {
        C child = kind.apply(new Errors(errors.handler));
        child.bind(core);
        return child;
    }

    final void nameAs(String predefined) {
        name = predefined;
    }

    private static int topologyOf(Communicator core) {
        return switch (core) {
            case jmpi.CartComm _ -> MPI.CART;
            case jmpi.GraphComm _ -> MPI.GRAPH;
            case jmpi.DistGraphComm _ -> MPI.DIST_GRAPH;
            default -> MPI.UNDEFINED;
        };
    }

    private Comm duplicate() {
        Comm copy = copyWithoutCore();
        copy.bind(core().dup());
        return copy;
    }

    private Comm copyWithoutCore() {
        Comm copy = child(this::blank, null);
        copy.attributes = attributes.copy();
        return copy;
    }

    private Intercomm join(Comm localComm, int localLeader, int remoteLeader, int tag) {
        if (!(localComm.core() instanceof jmpi.Comm local)) {
            throw new MPIException(MPI.ERR_COMM, "localComm is an Intercomm");
        }
        return localComm.child(
                Intercomm::new, local.createInter(localLeader, isNull() ? null : core(), remoteLeader, tag));
    }

    private void close() {
        if (equals(MPI.COMM_WORLD) || equals(MPI.COMM_SELF)) {
            throw new MPIException(MPI.ERR_COMM, name + " cannot be freed");
        }
        release(core());
        bind(null);
    }

    private @Nullable Object attribute(int keyval) {
        return switch (keyval) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            case MPI.WTIME_IS_GLOBAL -> false;
            case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
            case MPI.UNIVERSE_SIZE -> Job.current().universeSize();
            case MPI.APPNUM -> Environment.programOf(Job.current());
            default -> attributes.get(keyval);
        };
    }
}
