package kotlin;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Stands in for the annotation that Kotlin's compiler puts on each class. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Metadata {}
