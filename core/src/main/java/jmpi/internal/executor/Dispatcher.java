package jmpi.internal.executor;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.PointToPoint;
import jmpi.internal.comm.RequestState;
import jmpi.internal.datatype.BufferDescriptor;
import jmpi.internal.process.Ranks;
import jmpi.internal.progress.CompoundOperation;
import jmpi.internal.progress.FailureDetector;
import jmpi.internal.runtime.RankRuntime;
import org.jspecify.annotations.Nullable;

/**
 * Hands tasks to idle workers, one at a time each, and gives those of dead workers to others. It runs on the rank's own
 * thread.
 */
public final class Dispatcher {
    private static final BufferDescriptor NOTHING = BufferDescriptor.of(new byte[0]);

    /** Whether a worker that has closed, or that no transport watches, is still there shows only when asked. */
    private static final long CHECK_PERIOD_NS = 2 * FailureDetector.CHECK_PERIOD_NS;

    private record Slot(CommImpl comm, int rank) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Assignment(Slot slot, RemoteTask<?> task, RequestState send, RequestState reply, int[] length) {}

    public final TaskQueue queue;
    private final CommImpl first;
    private final RankRuntime runtime;
    private final @Nullable Supplier<CommImpl> replacements;
    private final List<CommImpl> communicators = new ArrayList<>();
    private final ArrayDeque<Slot> idle = new ArrayDeque<>();
    private final Set<Assignment> running = new LinkedHashSet<>();
    private final ArrayDeque<Assignment> answered = new ArrayDeque<>();
    private CompoundOperation change;
    private @Nullable MpiException lastLoss;
    private long lastCheckNs = System.nanoTime();

    /**
     * @param workers it is freed at the end; in an intra-communicator this rank is rank 0
     * @param replacements starts one more worker, if that can be done
     */
    public Dispatcher(CommImpl workers, @Nullable Supplier<CommImpl> replacements) {
        this.first = workers;
        this.runtime = workers.runtime;
        this.replacements = replacements;
        this.change = new CompoundOperation(workers.context.context(), Ranks.ANY);
        this.queue = new TaskQueue(() -> runtime.engine.faults.events.post(this::onChange));
    }

    /** Returns when the queue has terminated and the workers have been told. The caller has not entered the guard. */
    public void run() {
        try {
            add(first);
            boolean isAlone = idle.isEmpty();
            while (!queue.isTerminated()) {
                first.guard.run(() -> turn(isAlone));
            }
            first.guard.run(() -> idle.forEach(Dispatcher::dismiss));
        } catch (Throwable e) {
            queue.drain().forEach(task -> task.completeExceptionally(e));
            running.forEach(assignment -> queue.deliver(() -> assignment.task.completeExceptionally(e)));
            throw e;
        } finally {
            communicators.forEach(CommImpl::free);
        }
    }

    private void add(CommImpl workers) {
        communicators.add(workers);
        IntStream.range(workers.isInter() ? 0 : 1, workers.context.size())
                .forEach(rank -> idle.addLast(new Slot(workers, rank)));
    }

    private void onChange() {
        if (!change.isDone()) {
            runtime.progress.finish(change);
        }
    }

    private void turn(boolean isAlone) {
        change = new CompoundOperation(first.context.context(), Ranks.ANY);
        while (answered.pollFirst() instanceof Assignment assignment) {
            collect(assignment);
        }
        if (System.nanoTime() - lastCheckNs >= CHECK_PERIOD_NS) {
            List.copyOf(running).forEach(this::collect);
            lastCheckNs = System.nanoTime();
        }
        while ((!idle.isEmpty() || running.isEmpty()) && queue.poll() instanceof RemoteTask<?> task) {
            if (idle.pollFirst() instanceof Slot slot) {
                assign(slot, task);
            } else if (isAlone) {
                byte[] outcome = TaskCodec.run(task.bytes);
                queue.deliver(() -> task.finish(outcome));
            } else {
                fail(task, "no worker is left", requireNonNull(lastLoss));
            }
        }
        if (!queue.isTerminated()) {
            runtime.progress.await(change, CHECK_PERIOD_NS);
        }
    }

    private void assign(Slot slot, RemoteTask<?> task) {
        try {
            var _ = slot.comm.pointToPoint.iprobe(slot.rank, Worker.LENGTH);
        } catch (MpiException e) {
            // It died while it was idle, which is no fault of the task's.
            queue.retry(task);
            onLoss(e);
            return;
        }
        int[] length = new int[1];
        RequestState reply = slot.comm.pointToPoint.irecv(BufferDescriptor.of(length), slot.rank, Worker.LENGTH);
        RequestState send = slot.comm.pointToPoint.isend(
                "isend", BufferDescriptor.of(task.bytes), slot.rank, Worker.TASK, PointToPoint.Mode.STANDARD);
        Assignment assignment = new Assignment(slot, task, send, reply, length);
        running.add(assignment);
        reply.whenDone(() -> {
            answered.addLast(assignment);
            onChange();
        });
    }

    private void collect(Assignment assignment) {
        RemoteTask<?> task = assignment.task;
        try {
            if (!running.contains(assignment) || !assignment.reply.test()) {
                return;
            }
            assignment.reply.report();
            byte[] outcome = new byte[assignment.length[0]];
            assignment.slot.comm.pointToPoint.recv(BufferDescriptor.of(outcome), assignment.slot.rank, Worker.OUTCOME);
            assignment.send.await();
            running.remove(assignment);
            idle.addLast(assignment.slot);
            queue.deliver(() -> task.finish(outcome));
        } catch (MpiException e) {
            onLoss(e);
            running.remove(assignment);
            if (task.deaths++ < queue.retries) {
                queue.retry(task);
            } else {
                fail(
                        task,
                        "the task was given up after " + task.deaths + (task.deaths == 1 ? " worker" : " workers")
                                + " died with it",
                        e);
            }
        }
    }

    private void onLoss(MpiException loss) {
        if (!isLoss(loss)) {
            throw loss;
        }
        lastLoss = loss;
        try {
            if (replacements != null) {
                add(replacements.get());
            }
        } catch (MpiException e) {
            loss.addSuppressed(e);
        }
    }

    private void fail(RemoteTask<?> task, String why, MpiException loss) {
        MpiException failure = new MpiException(MpiException.Reason.PROCESS_FAILED, loss.worldRanks(), why);
        failure.initCause(loss);
        queue.deliver(() -> task.completeExceptionally(failure));
    }

    private static void dismiss(Slot slot) {
        try {
            slot.comm.pointToPoint.send("send", NOTHING, slot.rank, Worker.TASK, PointToPoint.Mode.STANDARD);
        } catch (MpiException e) {
            if (!isLoss(e)) {
                throw e;
            }
        }
    }

    private static boolean isLoss(MpiException failure) {
        return failure.reason() == MpiException.Reason.PROCESS_FAILED
                || failure.reason() == MpiException.Reason.UNREACHABLE;
    }
}
