package jmpi.internal.services.executor;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.engine.fault.FailureNotices;
import jmpi.internal.engine.operation.CompoundOperation;
import jmpi.internal.engine.p2p.Transfer;
import jmpi.internal.startup.runtime.RankRuntime;
import org.jspecify.annotations.Nullable;

/**
 * Hands tasks to idle workers, one at a time each, and gives those of dead workers to others. It runs on the rank's own
 * thread.
 *
 * <p>A task may be what killed its worker. So where the dead are not replaced, its retry goes behind the waiting tasks,
 * and retries never run on all workers at once. The last worker gets one only when it has nothing else to do, and if no
 * retry has cost a worker yet.
 */
public final class Dispatcher {
    private static final BufferDescriptor NOTHING = BufferDescriptor.of(new byte[0]);

    /** Whether a worker that has closed, or that no transport watches, is still there shows only when asked. */
    private static final long CHECK_PERIOD_NS = 2 * FailureNotices.CHECK_PERIOD_NS;

    /** @param held the shared values that the worker has been sent */
    private record Slot(CommImpl comm, int rank, Set<SharedValue> held) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Assignment(Slot slot, RemoteTask<?> task, List<Transfer> sends, Transfer reply, int[] length) {}

    public final TaskQueue queue;
    private final CommImpl first;
    private final RankRuntime runtime;
    private final @Nullable Supplier<CommImpl> replacements;
    private final List<CommImpl> communicators = new ArrayList<>();
    private final ArrayDeque<Slot> idle = new ArrayDeque<>();
    private final Set<Assignment> running = new LinkedHashSet<>();
    private final ArrayDeque<Assignment> answered = new ArrayDeque<>();

    /** The retries that found no worker to spare. */
    private final ArrayDeque<RemoteTask<?>> heldBack = new ArrayDeque<>();

    private boolean hasRetryCostWorker;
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
        queue.workers = Math.max(1, workers.context.size() - (workers.isInter() ? 0 : 1));
    }

    /**
     * Returns when the queue has terminated and the workers have been told. The caller has not entered the guard.
     *
     * @param managers the group of the manager's threads
     */
    public void run(ThreadGroup managers) {
        try {
            add(first);
            if (idle.isEmpty()) {
                LeftoverThreads.watch(runtime, thread -> managers.parentOf(thread.getThreadGroup()), this::runAlone);
            }
            while (!queue.isTerminated()) {
                first.guard.run(this::turn);
            }
            first.guard.run(() -> idle.forEach(slot -> tell(slot, NOTHING, Worker.TASK)));
        } catch (Throwable e) {
            queue.drain().forEach(task -> task.completeExceptionally(e));
            running.forEach(
                    assignment -> queue.deliver(assignment.task, () -> assignment.task.completeExceptionally(e)));
            heldBack.forEach(task -> queue.deliver(task, () -> task.completeExceptionally(e)));
            throw e;
        } finally {
            communicators.forEach(CommImpl::free);
            queue.freeShared();
        }
    }

    private void add(CommImpl workers) {
        communicators.add(workers);
        IntStream.range(workers.isInter() ? 0 : 1, workers.context.size())
                .forEach(rank -> idle.addLast(new Slot(workers, rank, new HashSet<>())));
    }

    private void onChange() {
        if (!change.isDone()) {
            runtime.progress.finish(change);
        }
    }

    /** Runs the tasks on this thread, and outside the guard, as a worker does. */
    private void runAlone() {
        SharedValues copies = new SharedValues();
        while (!queue.isTerminated()) {
            while (queue.pollUnused() instanceof SharedValue unused) {
                copies.remove(unused.id);
                unused.free();
            }
            if (first.guard.call(this::awaitTask).orElse(null) instanceof RemoteTask<?> task) {
                byte[] bytes = task.bytes();
                if (bytes == null) {
                    queue.putFirst(task);
                } else {
                    queue.initializers.forEach(copies::addIfAbsent);
                    task.shared.forEach(copies::addIfAbsent);
                    byte[] outcome = Worker.run(bytes, copies);
                    queue.deliver(task, () -> task.finish(outcome));
                }
            }
        }
    }

    private Optional<RemoteTask<?>> awaitTask() {
        change = new CompoundOperation(first.context.context(), Ranks.ANY);
        RemoteTask<?> task = queue.poll();
        if (task == null) {
            awaitChange();
        } else {
            runtime.progress.progressOnce();
        }
        return Optional.ofNullable(task);
    }

    private void awaitChange() {
        if (!queue.isTerminated()) {
            runtime.progress.await(change, CHECK_PERIOD_NS);
        }
    }

    private void turn() {
        change = new CompoundOperation(first.context.context(), Ranks.ANY);
        while (answered.pollFirst() instanceof Assignment assignment) {
            collect(assignment);
        }
        if (System.nanoTime() - lastCheckNs >= CHECK_PERIOD_NS) {
            List.copyOf(running).forEach(this::collect);
            lastCheckNs = System.nanoTime();
        }
        forgetUnused();
        boolean hasHandedOut = true;
        while (hasHandedOut && (!idle.isEmpty() || running.isEmpty())) {
            hasHandedOut = handOutOne();
        }
        awaitChange();
    }

    /** Returns false if no task can begin now. A worker is idle, or none is left. */
    private boolean handOutOne() {
        RemoteTask<?> task = !heldBack.isEmpty() && canSpareWorker() ? heldBack.removeFirst() : queue.poll();
        if (task != null && task.deaths > 0 && !canSpareWorker()) {
            heldBack.addLast(task);
            return true;
        }
        if (task == null && running.isEmpty()) {
            task = heldBack.pollFirst();
        }
        if (task == null) {
            return false;
        }
        if (idle.isEmpty()) {
            fail(task, "no worker is left", requireNonNull(lastLoss));
        } else if (task.deaths > 0 && hasRetryCostWorker && !canSpareWorker()) {
            fail(task, givenUp(task) + ", since a retry might cost the last worker", requireNonNull(lastLoss));
        } else if (task.bytes() instanceof byte[] bytes) {
            assign(idle.removeFirst(), task, bytes);
        } else {
            // It has been cancelled, so the queue will drop it.
            queue.putFirst(task);
        }
        return true;
    }

    /** Tells whether a worker would be left if one more retry began, and all retries killed theirs. */
    private boolean canSpareWorker() {
        return replacements != null
                || idle.size() > 1
                || running.stream().anyMatch(assignment -> assignment.task.deaths == 0);
    }

    private void assign(Slot slot, RemoteTask<?> task, byte[] bytes) {
        try {
            var _ = slot.comm.pointToPoint.iprobe(slot.rank, Worker.LENGTH);
        } catch (MpiException e) {
            // It died while it was idle, which is no fault of the task's.
            queue.putFirst(task);
            onLoss(e);
            return;
        }
        int[] length = new int[1];
        Transfer reply = slot.comm.pointToPoint.irecv(BufferDescriptor.of(length), slot.rank, Worker.LENGTH);
        List<Transfer> sends = new ArrayList<>(1);
        sendShared(slot, queue.initializers, sends);
        sendShared(slot, task.shared, sends);
        sends.add(slot.comm.pointToPoint.isend(BufferDescriptor.of(bytes), slot.rank, Worker.TASK));
        Assignment assignment = new Assignment(slot, task, sends, reply, length);
        running.add(assignment);
        runtime.progress.whenDone(reply, () -> {
            answered.addLast(assignment);
            onChange();
        });
    }

    private static void sendShared(Slot slot, Collection<SharedValue> values, List<Transfer> sends) {
        for (SharedValue value : values) {
            if (slot.held.add(value)) {
                sendShared(slot, value.needs, sends);
                value.messages()
                        .forEach(message -> sends.add(slot.comm.pointToPoint.isend(message, slot.rank, Worker.SHARE)));
            }
        }
    }

    /** A busy worker might not take a message for long, and so is told when it is idle again. */
    private void forgetUnused() {
        while (queue.pollUnused() instanceof SharedValue unused) {
            unused.free();
        }
        for (Slot slot : idle) {
            for (SharedValue freed : slot.held.isEmpty()
                    ? List.<SharedValue>of()
                    : slot.held.stream().filter(SharedValue::isFreed).toList()) {
                slot.held.remove(freed);
                tell(slot, BufferDescriptor.of(new long[] {freed.id}), Worker.FORGET);
            }
        }
    }

    private void collect(Assignment assignment) {
        RemoteTask<?> task = assignment.task;
        try {
            if (!running.contains(assignment) || !runtime.progress.test(assignment.reply)) {
                return;
            }
            assignment.reply.throwIfFailed();
            byte[] outcome = new byte[assignment.length[0]];
            assignment.slot.comm.pointToPoint.recv(BufferDescriptor.of(outcome), assignment.slot.rank, Worker.OUTCOME);
            assignment.sends.forEach(runtime.progress::await);
            running.remove(assignment);
            idle.addLast(assignment.slot);
            queue.deliver(task, () -> task.finish(outcome));
        } catch (MpiException e) {
            onLoss(e);
            running.remove(assignment);
            hasRetryCostWorker |= task.deaths > 0;
            if (task.deaths++ >= queue.retries) {
                fail(task, givenUp(task), e);
            } else if (replacements == null) {
                queue.putLast(task);
            } else {
                queue.putFirst(task);
            }
        }
    }

    private static String givenUp(RemoteTask<?> task) {
        return "the task was given up after " + task.deaths + (task.deaths == 1 ? " worker" : " workers")
                + " died with it";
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
        queue.deliver(task, () -> task.completeExceptionally(failure));
    }

    private static void tell(Slot slot, BufferDescriptor message, int tag) {
        try {
            slot.comm.pointToPoint.send(message, slot.rank, tag);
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
