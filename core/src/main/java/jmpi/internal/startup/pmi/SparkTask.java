package jmpi.internal.startup.pmi;

/** Finds out whether Spark runs the calling thread, which no variable tells. jmpi is not linked with Spark. */
public final class SparkTask {
    private SparkTask() {}

    /** Returns the number of tasks in the stage of this thread's task, or 0 if the thread runs none. */
    public static int tasksInStage() {
        try {
            Class<?> context = Class.forName(
                    "org.apache.spark.TaskContext",
                    false,
                    Thread.currentThread().getContextClassLoader());
            Object task = context.getMethod("get").invoke(null);
            return task != null && context.getMethod("numPartitions").invoke(task) instanceof Integer tasks ? tasks : 0;
        } catch (ReflectiveOperationException | LinkageError noSpark) {
            return 0;
        }
    }
}
