package jmpi.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import jmpi.ThreadLevel;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a test method that every rank of a job runs, in place of {@code @Test}. A parameter of type {@link jmpi.Comm}
 * gets the world communicator, and one of type {@link jmpi.Mpi} the rank's runtime.
 *
 * <pre>{@code
 * @MpiTest(ranks = {2, 5})
 * void sums(Comm world) {
 *     assertEquals(world.size(), world.allReduce(1, Op.SUM));
 * }
 * }</pre>
 *
 * <p>The ranks are threads, as under {@link jmpi.Mpi#run}. They share the test instance and the method's other
 * arguments, and {@code @BeforeEach} runs once for all of them. The test fails with the first failure of any rank.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(MpiTestProvider.class)
public @interface MpiTest {
    /** The sizes of the jobs. The method runs as one test for each. */
    int[] ranks() default 2;

    /** The deadline of each job, after which the test fails and says where each rank was. A debugger lifts it. */
    int timeoutSeconds() default 60;

    /** Which threads of a rank may call jmpi. */
    ThreadLevel level() default ThreadLevel.FUNNELED;

    /**
     * Whether each rank is a JVM of its own, which needs Linux. Each of those runs this one test through JUnit, and so
     * has its own static fields, test instance and lifecycle methods. A {@code @TempDir} is one folder for all.
     */
    boolean processes() default false;
}
