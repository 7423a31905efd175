package jmpi.perf;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Arrays;
import java.util.List;
import jmpi.perf.app.AppCommand;
import jmpi.perf.compare.CompareCommand;
import jmpi.perf.jmh.Suite;
import jmpi.perf.tune.TuneCommand;
import jmpi.perf.util.Installation;
import jmpi.perf.util.Subcommand;
import picocli.CommandLine;

/** The {@code jmpi-bench} command. Its parts report bad input by {@link IllegalArgumentException}. */
public final class JmpiBench {
    private static final int BAD_INPUT_STATUS = 2;

    private JmpiBench() {}

    public static void main(String[] args) throws InterruptedException {
        try {
            System.exit(run(args));
        } catch (IllegalArgumentException | CommandLine.ParameterException e) {
            System.err.println("jmpi-bench: " + e.getMessage());
            System.exit(BAD_INPUT_STATUS);
        } catch (IOException e) {
            // The JDK's message for a file is often its name alone.
            System.err.println("jmpi-bench: " + (e instanceof FileSystemException ? e : e.getMessage()));
            System.exit(1);
        }
    }

    private static int run(String[] args) throws IOException, InterruptedException {
        return switch (args.length == 0 ? "" : args[0]) {
            case "app" -> run(new AppCommand(), args);
            case "compare" -> run(new CompareCommand(), args);
            case "tune" -> run(new TuneCommand(), args);
            case "-V", "-version", "--version" -> {
                System.out.println("jmpi-bench " + Installation.version());
                yield 0;
            }
            default -> Suite.run(List.of(args));
        };
    }

    private static int run(Subcommand command, String[] args) throws IOException, InterruptedException {
        // IMB's -off_cache would otherwise be taken for -o.
        CommandLine parser = new CommandLine(command)
                .setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setAllowOptionsAsOptionParameters(true);
        if (parser.parseArgs(Arrays.copyOfRange(args, 1, args.length)).isUsageHelpRequested()) {
            parser.usage(System.out);
            return 0;
        }
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroy)));
        return command.run();
    }
}
