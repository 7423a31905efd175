package jmpi.launcher;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;

/**
 * A command line, sorted by whom each word is for.
 *
 * @param java the JVM to run, if the line names one
 * @param program the program and its arguments; a jar is preceded by {@code -jar}
 */
record CommandWords(List<String> launcher, Optional<String> java, JvmOptions jvm, List<String> program) {
    static CommandWords sort(String[] args) {
        Queue<String> rest = new ArrayDeque<>(List.of(args));
        List<String> launcher = new ArrayList<>();
        Optional<String> java = Optional.empty();
        JvmOptions jvm = new JvmOptions();
        while (!rest.isEmpty() && !rest.element().equals("-jar")) {
            String word = rest.element();
            if (java.isEmpty() && (word.equals("java") || word.endsWith("/java"))) {
                java = Optional.of(word.equals("java") ? Installation.java() : word);
                rest.remove();
            } else if (!word.startsWith("-")) {
                break;
            } else if (word.equals("--")) {
                rest.remove();
            } else if (JvmOptions.isOption(word) || (java.isPresent() && !isForLauncher(word))) {
                jvm.add(rest.remove(), rest);
            } else {
                launcher.add(rest.remove());
                if (RunOptions.WITH_VALUE.contains(word) && !rest.isEmpty()) {
                    launcher.add(rest.remove());
                }
            }
        }
        return new CommandWords(launcher, java, jvm, List.copyOf(rest));
    }

    /** After the word {@code java}, options that both know, such as {@code -version}, are the JVM's. */
    private static boolean isForLauncher(String option) {
        return RunOptions.WITH_VALUE.contains(option.split("=", 2)[0]) || option.equals("--tag-output");
    }
}
