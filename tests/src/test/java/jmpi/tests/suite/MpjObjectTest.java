package jmpi.tests.suite;

import jmpi.tests.Job;
import org.junit.jupiter.api.Test;

/** Runs {@link MpjObjectCases}, which do not depend on the transport. */
class MpjObjectTest {
    @Test
    void theReceiversArrayGivesTheType() {
        JobSuite.assertRan(JobSuite.jobOf(Job::of, 2, MpjObjectCases.class).run(), 2, MpjObjectCases.class);
    }
}
