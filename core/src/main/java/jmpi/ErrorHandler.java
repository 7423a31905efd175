package jmpi;

/** Hears of each failed call on a communicator or window, or on one of its requests, before the call throws. */
@FunctionalInterface
public interface ErrorHandler {
    /** {@code MPI_ERRORS_RETURN}: does nothing, so that the call just throws. It is the default. */
    ErrorHandler THROW = ErrorHandlerBinding.Standard.THROW;

    /** {@code MPI_ERRORS_ARE_FATAL}: ends the whole job, with the failure's message. */
    ErrorHandler ABORT = ErrorHandlerBinding.Standard.ABORT;

    /** Runs on the thread whose call failed. If it throws, the call throws that instead. */
    void onError(Mpi mpi, MpiException failure);
}
