package jmpi.launcher;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import jmpi.MpiException;
import jmpi.ffi.ThisProcess;

/** The {@code jmpirun} command. */
public final class JmpiRun {
    private JmpiRun() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        if (List.of(args).equals(List.of(Agent.FLAG))) {
            new Agent().run();
            System.exit(0);
        }
        Terminal terminal = new Terminal();
        Events events = new Events();
        Optional<Failure> failure;
        try (InterruptGuard guard = InterruptGuard.install(events)) {
            Signals.handle("USR1", () -> events.post(new Event.ReportWanted()));
            WarningSignal.onArrival(() -> events.post(new Event.Warned()));
            failure = outcomeOf(args, terminal, events, guard);
            if (failure.isPresent()) {
                terminal.report(failure.get().message());
            }
        }
        System.exit(failure.isPresent() ? failure.get().status() : 0);
    }

    private static Optional<Failure> outcomeOf(String[] args, Terminal terminal, Events events, InterruptGuard guard)
            throws InterruptedException {
        try {
            Optional<JobPlan> plan = JobPlan.of(args, terminal);
            if (plan.isEmpty()) {
                return Optional.empty();
            }
            guard.allow(plan.get().job().grace());
            try (Site site = new Hub(plan.get(), terminal, events).site) {
                return new Supervisor(plan.get(), site, events, terminal).run();
            }
        } catch (BadInputException | MpiException e) {
            return Optional.of(new Failure(BadInputException.STATUS, String.valueOf(e.getMessage())));
        } catch (IOException e) {
            return Optional.of(new Failure(1, ThisProcess.explain(e)));
        }
    }
}
