package jmpi.internal.services.dynamic;

import java.util.Optional;
import java.util.concurrent.Callable;
import jmpi.MpiException;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.startup.names.NameDirectory;
import jmpi.internal.startup.pmi.PmiLine;
import jmpi.internal.startup.pmi.Supervisor;

/**
 * Publishes and looks up port names: through jmpirun, or else in the directory itself. Callers have entered the guard.
 */
public final class Names {
    private final CommImpl self;
    private final Supervisor launcher;
    private final NameDirectory directory;

    public Names(CommImpl self) {
        this.self = self;
        this.launcher = self.runtime.launcher;
        this.directory = new NameDirectory(self.runtime.settings);
        self.runtime.transports.resources().closeWithRank(directory);
    }

    public void publish(String service, String port) {
        var _ = call(PmiLine.PUBLISH, service, port, () -> {
            directory.publish(service, port);
            return Optional.empty();
        });
    }

    public void unpublish(String service) {
        var _ = call(PmiLine.UNPUBLISH, service, "", () -> {
            directory.unpublish(service);
            return Optional.empty();
        });
    }

    public Optional<String> lookUp(String service) {
        return call(PmiLine.LOOK_UP, service, "", () -> directory.lookUp(service));
    }

    private Optional<String> call(
            String command, String service, String port, Callable<Optional<String>> withoutLauncher) {
        PmiLine request = PmiLine.of(command, "service", PmiLine.escape(service), "port", PmiLine.escape(port));
        return ExternalWait.await(
                self,
                launcher.takesRequests() ? launcher.request(request) : ExternalWait.start(withoutLauncher),
                MpiException.Reason.NAME);
    }
}
