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

/** {@code jmpirun} on a remote host: it reads commands from standard input, and writes events to standard output. */
public final class Agent {

    private final AgentConnection connection = new AgentConnection();
    private final BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    private final CompletableFuture<Command.Shutdown> shutdown = new CompletableFuture<>();

    public void run() throws IOException, InterruptedException {
        // Stop ignoring SIGUSR2: ranks would inherit that, and a shell cannot trap a signal ignored at its start.
        WarningSignal.onArrival(() -> {});
        connection.sendHandshake();
        connection.startWriting(new FileOutputStream(FileDescriptor.out));
        connection.monitorHeartbeats(() -> System.exit(1));
        if (connection.receive(commands, Command.class) instanceof Command.Launch launch) {
            connection.setTimeout(launch.job().remoteShell().linkTimeout());
            try (LaunchNode node =
                    new LaunchNode(launch.job(), launch.localHost(), launch.descendants(), connection::send)) {
                node.start();
                Thread.ofPlatform().daemon().name("commands").start(() -> readCommands(node));
                node.shutdown(shutdown.join());
            } catch (IOException e) {
                connection.send(
                        new Event.FatalError(new Failure(1, launch.localHost().messagePrefix() + e.getMessage())));
            }
            connection.send(new Event.AgentFinished());
            connection.flushAndClose();
        }
    }

    private void readCommands(LaunchNode node) {
        try {
            while (connection.receive(commands, Command.class) instanceof Command command) {
                if (command instanceof Command.Shutdown last) {
                    shutdown.complete(last);
                } else {
                    node.execute(command);
                }
            }
        } catch (IOException e) {
            System.err.println(e.getMessage());
        }
        connection.close();
        shutdown.complete(new Command.Shutdown(true, false));
    }
}
