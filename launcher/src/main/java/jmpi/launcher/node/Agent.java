package jmpi.launcher.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.CompletableFuture;
import jmpi.launcher.os.WarningSignal;
import jmpi.launcher.wire.AgentConnection;
import jmpi.launcher.wire.Command;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.Failure;

/** {@code jmpirun} on another host: it takes orders on standard input, and reports on standard output. */
public final class Agent {

    private final AgentConnection link = new AgentConnection();
    private final BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    private final CompletableFuture<Command.End> end = new CompletableFuture<>();

    public void run() throws IOException, InterruptedException {
        // Left ignored, as the script has it, a rank that is a shell script could not trap it.
        WarningSignal.onArrival(() -> {});
        link.greet();
        link.startWriting(new FileOutputStream(FileDescriptor.out));
        link.watch(() -> System.exit(1));
        if (link.receive(orders, Command.class) instanceof Command.Launch launch) {
            link.setTimeout(launch.job().carrier().linkTimeout());
            try (LaunchNode site = new LaunchNode(launch.job(), launch.here(), launch.below(), link::send)) {
                site.start();
                Thread.ofPlatform().daemon().name("orders").start(() -> follow(site));
                site.end(end.join());
            } catch (IOException e) {
                link.send(new Event.Stopped(new Failure(1, launch.here().where() + e.getMessage())));
            }
            link.send(new Event.Ended());
            link.finish();
        }
    }

    private void follow(LaunchNode site) {
        try {
            while (link.receive(orders, Command.class) instanceof Command order) {
                if (order instanceof Command.End last) {
                    end.complete(last);
                } else {
                    site.obey(order);
                }
            }
        } catch (IOException e) {
            System.err.println(e.getMessage());
        }
        link.abandon();
        end.complete(new Command.End(true, false));
    }
}
