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
        Events events = new Events();
        Optional<Failure> failure;
        try (var _ = InterruptGuard.install(events)) {
            failure = outcomeOf(args, terminal, events);
            if (failure.isPresent()) {
                terminal.report(failure.get().message());
            }
        }
        System.exit(failure.isPresent() ? failure.get().status() : 0);
    }

    private static Optional<Failure> outcomeOf(String[] args, Terminal terminal, Events events)
            throws InterruptedException {
        try {
            return run(CommandWords.sort(args), terminal, events);
        } catch (BadInputException | MpiException e) {
            return Optional.of(new Failure(BadInputException.STATUS, String.valueOf(e.getMessage())));
        } catch (IOException e) {
            return Optional.of(new Failure(1, String.valueOf(e.getMessage())));
        }
    }

    private static Optional<Failure> run(CommandWords words, Terminal terminal, Events events)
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
            try (LocalRanks ranks = new LocalRanks(job, program, janitor, terminal, events)) {
                return new Supervisor(job, ranks, events).run();
            }
        }
    }
}
