package jmpi.launcher.cli;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import jmpi.launcher.job.AppCommand;
import jmpi.launcher.job.JvmOptions;

/**
 * The arguments of one application context, divided between the launcher and the program.
 *
 * @param options the launcher's own options, with their values
 */
record AppArguments(List<String> options, AppCommand command) {
    private static final String SEPARATOR = ":";

    /** Splits a command line at its colons. */
    static List<AppArguments> split(String[] args, ToolOptions known) {
        Queue<String> rest = new ArrayDeque<>(List.of(args));
        List<AppArguments> contexts = new ArrayList<>();
        do {
            contexts.add(takeContext(rest, known, false));
        } while (rest.poll() != null);
        return contexts;
    }

    /** Takes the words of one context, in which a colon is an argument like any other. */
    static AppArguments of(List<String> words, ToolOptions known) {
        return takeContext(new ArrayDeque<>(words), known, true);
    }

    private static AppArguments takeContext(Queue<String> rest, ToolOptions known, boolean isOnlyContext) {
        List<String> options = new ArrayList<>();
        String java = null;
        JvmOptions jvm = new JvmOptions();
        boolean takesColons = isOnlyContext;
        while (!rest.isEmpty() && !rest.element().equals("-jar")) {
            String word = rest.element();
            if (java == null && !word.startsWith("-") && (word.equals("java") || word.endsWith("/java"))) {
                java = rest.remove();
            } else if (!word.startsWith("-")) {
                break;
            } else if (word.equals("--")) {
                takesColons = true;
                rest.remove();
            } else if (JvmOptions.isOption(word) || (java != null && !known.hasSpecificOption(word))) {
                // After the word java, options that both know, such as -version, are the JVM's.
                jvm.add(rest.remove(), rest);
            } else {
                options.add(rest.remove());
                for (int values = known.arityOf(word); values > 0 && !rest.isEmpty(); values--) {
                    options.add(rest.remove());
                }
            }
        }
        List<String> program = new ArrayList<>();
        while (!rest.isEmpty() && (takesColons || !rest.element().equals(SEPARATOR))) {
            program.add(rest.remove());
        }
        return new AppArguments(options, new AppCommand(java, jvm, program));
    }
}
