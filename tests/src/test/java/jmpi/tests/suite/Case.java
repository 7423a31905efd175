package jmpi.tests.suite;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a method of {@link Cases} that every rank of a job runs. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Case {
    int minRanks() default 1;

    /** Keeps a costly case out of the larger jobs. */
    int maxRanks() default Integer.MAX_VALUE;
}
