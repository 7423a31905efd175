package mpi;

import java.nio.Buffer;
import java.util.function.Supplier;
import jmpi.Buf;
import jmpi.Type;
import jmpi.Window;
import org.jspecify.annotations.Nullable;

/** The part of {@link Win} that reads and writes other ranks' memory. */
abstract class WinAccesses {
    final Errors errors = new Errors(Errhandler.FATAL);

    /** {@code MPI_Put}. */
    public void put(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType) {
        errors.run(() -> {
            Span target = Span.of(null, targetCount, targetType);
            core().put(
                            outgoing(Span.of(origin, orgCount, orgType), targetRank, target),
                            targetRank,
                            targetDisp,
                            target.type());
        });
    }

    /** {@code MPI_Rput}. */
    public Request rPut(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType) {
        return started(() -> {
            Span target = Span.of(null, targetCount, targetType);
            return core().rput(
                            outgoing(Span.of(origin, orgCount, orgType), targetRank, target),
                            targetRank,
                            targetDisp,
                            target.type());
        });
    }

    /** {@code MPI_Get}. */
    public void get(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType) {
        errors.run(() -> {
            Span target = Span.of(null, targetCount, targetType);
            core().get(
                            incoming(Span.of(origin, orgCount, orgType), targetRank, target),
                            targetRank,
                            targetDisp,
                            target.type());
        });
    }

    /** {@code MPI_Rget}. */
    public Request rGet(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType) {
        return started(() -> {
            Span target = Span.of(null, targetCount, targetType);
            return core().rget(
                            incoming(Span.of(origin, orgCount, orgType), targetRank, target),
                            targetRank,
                            targetDisp,
                            target.type());
        });
    }

    /** {@code MPI_Accumulate}. */
    public void accumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op) {
        errors.run(() -> {
            Span target = Span.unsigned(null, targetCount, targetType);
            Buf operand = outgoing(Span.unsigned(origin, orgCount, orgType), targetRank, target);
            core().accumulate(operand, targetRank, targetDisp, target.type(), Op.on(op, orgType));
        });
    }

    /** {@code MPI_Raccumulate}. */
    public Request rAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op) {
        return started(() -> {
            Span target = Span.unsigned(null, targetCount, targetType);
            Buf operand = outgoing(Span.unsigned(origin, orgCount, orgType), targetRank, target);
            return core().raccumulate(operand, targetRank, targetDisp, target.type(), Op.on(op, orgType));
        });
    }

    /** {@code MPI_Get_accumulate}. */
    public void getAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op) {
        errors.run(() -> {
            Span target = Span.unsigned(null, targetCount, targetType);
            Buf result = incoming(Span.unsigned(resultAddr, resultCount, resultType), targetRank, target);
            Buf operand = MPI.NO_OP.equals(op)
                    ? result
                    : outgoing(Span.unsigned(origin, orgCount, orgType), targetRank, target);
            core().getAccumulate(operand, result, targetRank, targetDisp, target.type(), Op.on(op, targetType));
        });
    }

    /** {@code MPI_Rget_accumulate}. */
    public Request rGetAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op) {
        return started(() -> {
            Span target = Span.unsigned(null, targetCount, targetType);
            Buf result = incoming(Span.unsigned(resultAddr, resultCount, resultType), targetRank, target);
            Buf operand = MPI.NO_OP.equals(op)
                    ? result
                    : outgoing(Span.unsigned(origin, orgCount, orgType), targetRank, target);
            return core().rgetAccumulate(operand, result, targetRank, targetDisp, target.type(), Op.on(op, targetType));
        });
    }

    /** {@code MPI_Fetch_and_op}. */
    public void fetchAndOp(
            @Nullable Buffer origin,
            @Nullable Buffer resultAddr,
            Datatype dataType,
            int targetRank,
            int targetDisp,
            Op op) {
        getAccumulate(origin, 1, dataType, resultAddr, 1, dataType, targetRank, targetDisp, 1, dataType, op);
    }

    /** {@code MPI_Compare_and_swap}. */
    public void compareAndSwap(
            @Nullable Buffer origin,
            @Nullable Buffer compareAddr,
            @Nullable Buffer resultAddr,
            Datatype targetType,
            int targetRank,
            int targetDisp) {
        errors.run(() -> core().compareAndSwap(
                        Span.unsigned(origin, 1, targetType).view(),
                        Span.unsigned(compareAddr, 1, targetType).view(),
                        Span.unsigned(resultAddr, 1, targetType).view(),
                        targetRank,
                        targetDisp));
    }

    abstract Window core();

    /** As in a message, the side that receives may have room to spare. */
    private static Buf outgoing(Span origin, int rank, Span target) {
        checkFits(origin, target);
        return (rank == MPI.PROC_NULL ? origin.withCount(0) : origin).view();
    }

    private static Buf incoming(Span origin, int rank, Span target) {
        checkFits(target, origin);
        Type type = origin.type();
        long filled =
                rank == MPI.PROC_NULL || type.byteSize() == 0 ? 0 : Math.ceilDiv(bytesOf(target), type.byteSize());
        return origin.withCount(filled).view();
    }

    private static void checkFits(Span from, Span to) {
        if (bytesOf(from) > bytesOf(to)) {
            throw new MPIException(
                    MPI.ERR_TRUNCATE,
                    from.count() + " of " + from.datatype() + " do not fit " + to.count() + " of " + to.datatype());
        }
    }

    private static long bytesOf(Span span) {
        return Counts.times(Counts.checkCount(span.count()), span.type().byteSize());
    }

    private Request started(Supplier<jmpi.Request> access) {
        return new Request(errors, Pending.of(errors.call(access)));
    }
}
