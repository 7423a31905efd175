package mpi;

import static java.util.Objects.requireNonNull;

import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.ValueRequest;
import org.jspecify.annotations.Nullable;

/** A call that has started. Completing it makes it null, unless it is a {@link Prequest}, which becomes inactive. */
public class Request implements Freeable {
    final Errors errors;

    @Nullable
    Pending pending;
    /** Whether core has reported it as complete, though the program has not yet completed it. */
    boolean isSeen;

    Request(Errors errors, @Nullable Pending pending) {
        this.errors = errors;
        this.pending = pending;
    }

    /** {@code MPI_Waitall}. */
    public static void waitAll(@Nullable Request[] requests) {
        waitAllStatus(requests);
    }

    /** {@code MPI_Waitall}. */
    public static Status[] waitAllStatus(@Nullable Request[] requests) {
        return Requests.waitAll(Requests.handlerOf(requests), requests);
    }

    /** {@code MPI_Testall}. */
    public static boolean testAll(@Nullable Request[] requests) {
        return testAllStatus(requests) != null;
    }

    /** {@code MPI_Testall}: returns null unless all are complete. */
    public static Status @Nullable [] testAllStatus(@Nullable Request[] requests) {
        return Requests.<Status @Nullable []>call(requests, Requests::testAll);
    }

    /** {@code MPI_Waitany}: returns {@link MPI#UNDEFINED} if none is active. */
    public static int waitAny(@Nullable Request[] requests) {
        return waitAnyStatus(requests).index;
    }

    /** {@code MPI_Waitany}. */
    public static Status waitAnyStatus(@Nullable Request[] requests) {
        return Requests.call(requests, all -> requireNonNull(all.any(true)));
    }

    /** {@code MPI_Testany}: returns {@link MPI#UNDEFINED} if none is complete. */
    public static int testAny(@Nullable Request[] requests) {
        return testAnyStatus(requests) instanceof Status status ? status.index : MPI.UNDEFINED;
    }

    /** {@code MPI_Testany}: returns null if some are active and none is complete. */
    public static @Nullable Status testAnyStatus(@Nullable Request[] requests) {
        return Requests.<@Nullable Status>call(requests, all -> all.any(false));
    }

    /** {@code MPI_Waitsome}: returns null if none is active. */
    public static int @Nullable [] waitSome(@Nullable Request[] requests) {
        return indicesOf(waitSomeStatus(requests));
    }

    /** {@code MPI_Waitsome}: returns null if none is active. */
    public static Status @Nullable [] waitSomeStatus(@Nullable Request[] requests) {
        return Requests.<Status @Nullable []>call(requests, all -> all.isEmpty() ? null : all.some(true));
    }

    /** {@code MPI_Testsome}: returns null if none is active. */
    public static int @Nullable [] testSome(@Nullable Request[] requests) {
        return indicesOf(testSomeStatus(requests));
    }

    /** {@code MPI_Testsome}: returns null if none is active. */
    public static Status @Nullable [] testSomeStatus(@Nullable Request[] requests) {
        return Requests.<Status @Nullable []>call(requests, all -> all.isEmpty() ? null : all.some(false));
    }

    /** {@code MPI_Waitall}. */
    public static Status[] Waitall(@Nullable Request[] requests) {
        return Requests.waitAll(Errors.MPJ, requests);
    }

    /** {@code MPI_Testall}: returns null unless all are complete. */
    public static Status @Nullable [] Testall(@Nullable Request[] requests) {
        return Errors.MPJ.<Status @Nullable []>call(new Requests(requests)::testAll);
    }

    /** {@code MPI_Waitany}. */
    public static Status Waitany(@Nullable Request[] requests) {
        return Errors.MPJ.call(() -> requireNonNull(new Requests(requests).any(true)));
    }

    /** {@code MPI_Testany}: returns null if none is complete. */
    public static @Nullable Status Testany(@Nullable Request[] requests) {
        Requests all = new Requests(requests);
        return all.isEmpty() ? null : Errors.MPJ.<@Nullable Status>call(() -> all.any(false));
    }

    /** {@code MPI_Waitsome}. */
    public static Status[] Waitsome(@Nullable Request[] requests) {
        return Errors.MPJ.call(() -> new Requests(requests).some(true));
    }

    /** {@code MPI_Testsome}. */
    public static Status[] Testsome(@Nullable Request[] requests) {
        return Errors.MPJ.call(() -> new Requests(requests).some(false));
    }

    /** {@code MPI_Wait}. */
    public final void waitFor() {
        waitStatus();
    }

    /** {@code MPI_Wait}. */
    public final Status waitStatus() {
        return completeUnder(errors);
    }

    /** {@code MPI_Test}. */
    public final boolean test() {
        return testStatus() != null;
    }

    /** {@code MPI_Test}: returns null while the request runs. */
    public final @Nullable Status testStatus() {
        return errors.<@Nullable Status>call(() -> isDone() ? complete() : null);
    }

    /** {@code MPI_Request_get_status}: as {@link #testStatus}, but leaves the request active. */
    public final @Nullable Status getStatus() {
        return errors.<@Nullable Status>call(() -> !isDone() ? null : pending == null ? new Status() : pending.await());
    }

    /** {@code MPI_Cancel}: withdraws a receive that has no message yet. Anything else goes on. */
    public final void cancel() {
        errors.run(this::withdraw);
    }

    /**
     * {@code MPI_Request_free}: the call goes on, but cannot be waited for. A receive of objects is refused until it is
     * complete.
     */
    @Override
    public void free() {
        errors.run(() -> {
            if (pending != null && pending.request() instanceof ValueRequest<?>) {
                if (!isDone()) {
                    throw new MPIException(
                            MPI.ERR_REQUEST, "the request cannot be freed: only waiting for it delivers its result");
                }
                complete();
            } else if (pending != null) {
                pending.request().release();
                pending = null;
            }
        });
    }

    public final boolean isNull() {
        return pending == null && !canStart();
    }

    /** {@code MPI_Wait}. */
    public final Status Wait() {
        return completeUnder(Errors.MPJ);
    }

    /** {@code MPI_Test}: returns null while the request runs. */
    public final @Nullable Status Test() {
        return Errors.MPJ.<@Nullable Status>call(() -> isDone() ? complete() : null);
    }

    /** {@code MPI_Cancel}. */
    public final void Cancel() {
        Errors.MPJ.run(this::withdraw);
    }

    /** {@code MPI_Request_free}. */
    public final void Free() {
        free();
    }

    public final boolean Is_null() {
        return isNull();
    }

    boolean canStart() {
        return false;
    }

    final boolean isDone() {
        if (pending instanceof Pending running && !isSeen) {
            // Unlike test, this leaves a failure for the call that completes the request.
            isSeen = jmpi.Request.testAny(running.request()).isPresent();
            return isSeen;
        }
        return true;
    }

    final Status complete() {
        Pending running = pending;
        if (running == null) {
            return new Status();
        }
        try {
            return running.await();
        } finally {
            pending = null;
            isSeen = false;
        }
    }

    private Status completeUnder(Errors handler) {
        try {
            return complete();
        } catch (MpiException | MPIException e) {
            throw handler.failed(e);
        }
    }

    private static int @Nullable [] indicesOf(Status @Nullable [] statuses) {
        return statuses == null
                ? null
                : Stream.of(statuses).mapToInt(Status::getIndex).toArray();
    }

    private void withdraw() {
        if (pending instanceof Pending running) {
            running.request().cancel();
        }
    }
}
