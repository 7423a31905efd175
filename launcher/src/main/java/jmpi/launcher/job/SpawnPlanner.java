package jmpi.launcher.job;

import java.io.IOException;
import java.util.List;

/** Makes the plan of a job that a rank spawns, or throws {@link jmpi.launcher.util.BadInputException}. */
public interface SpawnPlanner {
    /** Takes the words of each application context. */
    JobPlan plan(JobPlan parent, int rank, String classPath, List<List<String>> programs, int number)
            throws IOException;
}
