package jmpi.launcher;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import jmpi.MpiException;
import jmpi.internal.settings.Settings;

/** The {@code jmpirun} command. */
public final class JmpiRun {
    private JmpiRun() {}

    public static void main(String[] args) throws InterruptedException {
        Terminal terminal = new Terminal();
        Optional<Failure> failure;
        try {
            failure = run(CommandWords.sort(args), terminal);
        } catch (BadInputException | MpiException e) {
            failure = Optional.of(new Failure(BadInputException.STATUS, String.valueOf(e.getMessage())));
        } catch (IOException e) {
            failure = Optional.of(new Failure(1, String.valueOf(e.getMessage())));
        }
        if (failure.isPresent()) {
            terminal.report(failure.get().message());
        }
        System.exit(failure.isPresent() ? failure.get().status() : 0);
    }

    private static Optional<Failure> run(CommandWords words, Terminal terminal)
            throws IOException, InterruptedException {
        RunOptions options = new RunOptions();
        if (!options.parse(words.launcher())) {
            return Optional.empty();
        }
        JobSpec job = options.toJob();
        Map<String, String> environment = job.environment();
        // Checked here so that a bad setting is reported once, not by every rank.
        var _ = new Settings(environment, words.jvm().systemProperties());
        try (Janitor janitor = Janitor.start()) {
            Program program = new ProgramResolver(words, environment).resolve(janitor.scratch());
            Events events = new Events();
            Signals.forwardTo(events);
            try (LocalRanks ranks = new LocalRanks(job, program, janitor, terminal, events)) {
                return new Supervisor(job, ranks, events).run();
            }
        }
    }
}
