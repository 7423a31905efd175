package jmpi.launcher.job;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user wrote for an application context, without the launcher's own options.
 *
 * @param java the JVM to run, if the line names one
 * @param program the program and its arguments; a jar is preceded by {@code -jar}
 */
public record AppCommand(@Nullable String java, JvmOptions jvm, List<String> program) implements Serializable {}
