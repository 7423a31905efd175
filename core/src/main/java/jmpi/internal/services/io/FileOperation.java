package jmpi.internal.services.io;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.base.reduce.ReduceOp;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.args.CollectiveVariant;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.engine.progress.ProgressEngine;
import org.jspecify.annotations.Nullable;

/** A call on a file that goes on in steps, each set off by the end of the last, so that it can be nonblocking. */
class FileOperation extends PendingOperation {
    final FileImpl file;
    final CommImpl comm;
    final ProgressEngine progress;

    /** The access whose length this operation's status reports. */
    @Nullable
    FileAccess counted;

    /** What has failed on this rank, which the others hear of in {@link #agreeOnOutcome}. */
    @Nullable
    MpiException ownFailure;

    /** Messages that run alongside the steps. The operation ends only after they do, even if a step fails. */
    final List<PendingOperation> background = new ArrayList<>();

    /** Whether the caller waits for it anyway. */
    private final boolean isBlocking;

    private @Nullable PendingOperation awaited;
    private final List<Runnable> endings = new ArrayList<>();

    FileOperation(FileImpl file, boolean isBlocking) {
        this.file = file;
        this.comm = file.comm;
        this.progress = comm.runtime.progress;
        this.isBlocking = isBlocking;
    }

    @Override
    public int peer() {
        return awaited == null ? Ranks.ANY : awaited.peer();
    }

    @Override
    public long context() {
        return comm.context.context() + Context.COLLECTIVES;
    }

    @Override
    public int tag() {
        return awaited == null ? Ranks.ANY : awaited.tag();
    }

    @Override
    public int signature() {
        return awaited == null ? 0 : awaited.signature();
    }

    @Override
    public boolean outlivesPeers() {
        return awaited == null;
    }

    /** Never confined, since closing the file ends all use of the program's buffers. */
    @Override
    public boolean isConfined() {
        return false;
    }

    /** Returns null: the file tracks this operation to its end, so a released request needs no further wait. */
    @Override
    public @Nullable PendingOperation outgoing() {
        return null;
    }

    /** Returns the failure and marks it as reported, so call this only to pass the outcome on to the program. */
    @Override
    public @Nullable MpiException failure() {
        file.onReported(this);
        return failure;
    }

    @Override
    public long statusBytes() {
        return counted == null ? 0 : counted.bytes();
    }

    @Override
    public int statusSource() {
        return comm.rank();
    }

    final void atEnd(Runnable action) {
        endings.add(action);
    }

    final void end() {
        endings.forEach(Runnable::run);
        progress.finish(this);
    }

    final void note(@Nullable MpiException outcome) {
        ownFailure = ownFailure == null ? outcome : ownFailure;
    }

    /** Collectively goes on if no rank has failed, and otherwise ends with a failure on all. */
    final void agreeOnOutcome(Runnable next) {
        long[] failed = new long[1];
        afterCollective(
                CollectiveVariant.ALLREDUCE,
                new long[] {ownFailure == null ? comm.size() : comm.rank()},
                BufferDescriptor.of(failed),
                Predefined.MIN,
                CollectiveCall.NO_ROOT,
                () -> {
                    if (failed[0] == comm.size()) {
                        next.run();
                    } else {
                        endWithFailureOf((int) failed[0]);
                    }
                });
    }

    /** Goes on once all of some messages or collectives are done, or ends with the first failure among them. */
    final void after(List<PendingOperation> steps, Runnable next) {
        while (!steps.isEmpty() && steps.getLast().isDone()) {
            if (steps.removeLast().failure() instanceof MpiException cause) {
                fail(cause);
            }
        }
        awaited = steps.isEmpty() ? null : steps.getLast();
        if (awaited != null) {
            progress.whenDone(awaited, () -> after(steps, next));
        } else if (failure != null) {
            file.onOutOfStep(failure);
            if (background.isEmpty()) {
                end();
            } else {
                after(background, next);
            }
        } else {
            progress.later(next);
        }
    }

    final void afterCollective(
            CollectiveVariant variant,
            long @Nullable [] send,
            @Nullable BufferDescriptor recv,
            @Nullable Predefined op,
            int root,
            Runnable next) {
        comm.collectives.arguments.describe(
                variant,
                send == null ? null : BufferDescriptor.of(send),
                null,
                recv,
                null,
                op == null ? null : ReduceOp.of(op),
                root);
        after(new ArrayList<>(List.of(comm.collectives.startDescribed())), next);
    }

    /**
     * Runs a disk step, and passes its failure or null to {@code next}. The step runs on the disk thread unless it
     * needs this thread, or the call is blocking and the rank has only one thread.
     */
    final void onDisk(
            String action, boolean needsThisThread, FileErrors.Step step, Consumer<@Nullable MpiException> next) {
        if (staysOnThisThread(needsThisThread)) {
            next.accept(attempt(action, step));
            return;
        }
        CompletableFuture<Optional<MpiException>> outcome =
                CompletableFuture.supplyAsync(() -> Optional.ofNullable(attempt(action, step)), file.disk::execute);
        comm.runtime.engine.faults.events.postAfter(
                outcome, () -> progress.later(() -> next.accept(outcome.join().orElse(null))));
    }

    final boolean staysOnThisThread(boolean needsIt) {
        return needsIt || (isBlocking && comm.runtime.gate.isSingleThreaded);
    }

    final @Nullable MpiException attempt(String action, FileErrors.Step step) {
        try {
            step.run();
            return null;
        } catch (IOException e) {
            return FileErrors.of(action, file.path, e);
        } catch (IllegalStateException closed) {
            return new MpiException(
                    MpiException.Reason.BUFFER, "the buffer was closed during the call on " + file.path, closed);
        } catch (RuntimeException | Error e) {
            return FileErrors.of(action, file.path, new IOException(e));
        }
    }

    private void endWithFailureOf(int rank) {
        byte[] text = FileErrors.encode(ownFailure);
        afterCollective(CollectiveVariant.BCAST, null, BufferDescriptor.of(text), null, rank, () -> {
            fail(ownFailure != null ? ownFailure : FileErrors.decode(comm, rank, file.path, text));
            end();
        });
    }
}
