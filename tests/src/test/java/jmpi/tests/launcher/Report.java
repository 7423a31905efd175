package jmpi.tests.launcher;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.List;
import jmpi.Mpi;

/** Every rank prints its rank and what it was given: {@code args}, {@code stdin}, {@code property NAME} and so on. */
public final class Report {
    private Report() {}

    public static void main(String[] args) throws IOException {
        try (Mpi mpi = Mpi.init()) {
            Object answer = switch (args[0]) {
                case "size" -> mpi.world().size();
                case "heap" -> Runtime.getRuntime().maxMemory();
                case "args" -> List.of(args).subList(1, args.length);
                case "property" -> String.valueOf(System.getProperty(args[1]));
                case "flags" -> ManagementFactory.getRuntimeMXBean().getInputArguments();
                case "stdin" ->
                    new String(System.in.readAllBytes(), StandardCharsets.UTF_8)
                            .lines()
                            .toList();
                default -> throw new IllegalArgumentException(args[0]);
            };
            System.out.println(mpi.world().rank() + " " + answer);
        }
    }
}
