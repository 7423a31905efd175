package jmpi.internal.services.executor;

import java.io.IOException;
import java.io.Serializable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import jmpi.internal.services.records.RecordShape;

/** Says why a task cannot travel, and which call works instead. */
final class Rejections {
    private static final String USE_SUBMIT = "call MpiExecutor.submit(() -> ...), which returns a CompletableFuture";

    private Rejections() {}

    /** Throws if the task itself cannot travel, whatever it captures. */
    static void check(Object task) {
        if (task instanceof CompletableFuture.AsynchronousCompletionTask) {
            throw new RejectedExecutionException(
                    "supplyAsync, runAsync and CompletableFuture's other async methods wrap their function in a task"
                            + " that cannot leave this JVM; " + USE_SUBMIT);
        }
        if (task instanceof Future) {
            // Even if it can be serialised, only its copy would complete.
            throw new RejectedExecutionException("the task is a "
                    + task.getClass().getName() + ", a future that cannot leave this JVM; " + USE_SUBMIT
                    + ", or give an ExecutorCompletionService the MpiExecutor itself");
        }
        if (!(task instanceof Serializable) && RecordShape.of(task.getClass()) == null) {
            throw new RejectedExecutionException(
                    task.getClass().isHidden()
                            ? "a lambda of the type Callable or Runnable cannot be serialised; pass it straight to"
                                    + " MpiExecutor.submit, on a variable of the type MpiExecutor, or give it the type"
                                    + " MpiExecutor.Task, or MpiExecutor.Action if it has no result"
                            : "the task's class, " + task.getClass().getName()
                                    + ", is not Serializable; let it implement MpiExecutor.Task or MpiExecutor.Action,"
                                    + " or pass a lambda to MpiExecutor.submit");
        }
    }

    static RejectedExecutionException ofCaptured(IOException cause) {
        return new RejectedExecutionException(
                "the task holds something that cannot be serialised (" + cause
                        + "); make that Serializable, or create it inside the task. A lambda that uses a field holds"
                        + " the field's whole object, and one that is kept in a variable needs the type MpiExecutor.Task",
                cause);
    }
}
