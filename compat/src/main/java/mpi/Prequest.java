package mpi;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A send or a receive that can be started again each time that it has been completed. */
public final class Prequest extends Request {
    private final Runnable onFree;
    private @Nullable Supplier<Pending> starter;

    Prequest(Errors errors, Supplier<Pending> starter, Runnable onFree) {
        super(errors, null);
        this.onFree = onFree;
        this.starter = starter;
    }

    /** {@code MPI_Startall}. */
    public static void startAll(Prequest[] requests) {
        Stream.of(requests).forEach(Prequest::start);
    }

    /** {@code MPI_Startall}. */
    public static void Startall(Prequest[] requests) {
        Stream.of(requests).forEach(Prequest::Start);
    }

    /** {@code MPI_Start}. */
    public void start() {
        errors.run(this::begin);
    }

    /** {@code MPI_Start}. */
    public void Start() {
        Errors.MPJ.run(this::begin);
    }

    /** {@code MPI_Request_free}. */
    @Override
    public void free() {
        super.free();
        if (starter != null) {
            starter = null;
            errors.run(onFree);
        }
    }

    @Override
    boolean canStart() {
        return starter != null;
    }

    private void begin() {
        if (starter == null || !isDone()) {
            throw new MPIException(
                    MPI.ERR_REQUEST,
                    starter == null ? "the request was freed" : "the request is still running; wait for it first");
        }
        complete();
        pending = requireNonNull(starter).get();
    }
}
