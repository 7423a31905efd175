package mpi;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A reduction's operation. Operands are always combined in rank order, whether or not it commutes. */
public final class Op implements Freeable {
    private final jmpi.@Nullable Op predefined;
    private final @Nullable UserFunction openMpiFunction;
    private final @Nullable User_function mpjFunction;
    private final boolean commutes;
    private boolean freed;

    Op(jmpi.Op predefined) {
        this(predefined, null, null, true);
    }

    /** {@code MPI_Op_create}. */
    public Op(UserFunction function, boolean commute) {
        this(null, requireNonNull(function, "function"), null, commute);
    }

    /** {@code MPI_Op_create}. */
    public Op(User_function function, boolean commute) {
        this(null, null, requireNonNull(function, "function"), commute);
    }

    private Op(
            jmpi.@Nullable Op predefined,
            @Nullable UserFunction openMpiFunction,
            @Nullable User_function mpjFunction,
            boolean commutes) {
        this.predefined = predefined;
        this.openMpiFunction = openMpiFunction;
        this.mpjFunction = mpjFunction;
        this.commutes = commutes;
    }

    /** Returns core's operation, which shows the given datatype to a user's function. */
    static jmpi.Op on(@Nullable Op given, @Nullable Datatype datatype) {
        Op op = usable(given);
        if (op.predefined != null) {
            return op.predefined;
        }
        requireNonNull(datatype, "datatype");
        return jmpi.Op.of(
                op.openMpiFunction != null
                        ? Operands.of(op.openMpiFunction, datatype)
                        : Operands.of(requireNonNull(op.mpjFunction), datatype));
    }

    static User_function forObjects(@Nullable Op op) {
        if (usable(op).mpjFunction instanceof User_function function) {
            return function;
        }
        throw new MPIException(MPI.ERR_OP, "MPI.OBJECT can be reduced only by an Op made from a User_function");
    }

    /** {@code MPI_Op_commutative}. */
    public boolean isCommutative() {
        return commutes;
    }

    /** {@code MPI_Op_free}. */
    @Override
    public void free() {
        if (predefined != null) {
            throw Errors.WORLD.failed(new MPIException(MPI.ERR_OP, "a predefined operation cannot be freed"));
        }
        freed = true;
    }

    public boolean isNull() {
        return freed;
    }

    private static Op usable(@Nullable Op op) {
        if (op == null || op.freed) {
            throw new MPIException(MPI.ERR_OP, op == null ? "the operation is null" : "the operation was freed");
        }
        return op;
    }
}
