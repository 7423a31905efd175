package jmpi.tests.launcher;

import jmpi.tests.Job;
import jmpi.tests.RunningJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The stall report that needs no flag. Its job sleeps for a minute, so it runs beside other tests. */
@Execution(ExecutionMode.CONCURRENT)
class DefaultStallTest {
    @Test
    void aJobThatIsBlockedEverywhereIsReported() {
        try (RunningJob job = Job.of(2, Stall.class, "cycle").start()) {
            job.awaitError("every rank has been blocked for 60 s with nothing moving; the job is left running");
        }
    }
}
