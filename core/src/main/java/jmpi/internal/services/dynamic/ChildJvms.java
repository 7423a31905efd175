package jmpi.internal.services.dynamic;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import jmpi.MpiException;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.LeaderLink;
import jmpi.internal.startup.join.Port;
import jmpi.internal.startup.join.PortConnection;
import jmpi.internal.startup.pmi.PmiLine;
import org.jspecify.annotations.Nullable;

/**
 * Spawns where there is no jmpirun. The root starts the JVMs itself, and each connects to a port of the root's as a
 * {@link ParentLink}. Through those connections the children form their job, and their rank 0 then meets the root.
 */
final class ChildJvms implements LeaderLink {
    /** JVM options that children must not get: agents and JMX may bind a port, and the rest apply only to this JVM. */
    private static final Pattern NOT_INHERITED = Pattern.compile(
            "-agentlib:jdwp.*|-Xrunjdwp.*|-javaagent:.*|-Dcom\\.sun\\.management\\..*|-Djdk\\.module\\..*|-D"
                    + ParentLink.PLACE + "=.*");

    private final CommImpl comm;
    private final @Nullable List<List<String>> programs;
    private final List<Process> children = new ArrayList<>();

    /** A child ends when its connection does, so these stay open for as long as it runs. */
    private final List<PortConnection> connections = Collections.synchronizedList(new ArrayList<>());

    private @Nullable Port port;
    private @Nullable CompletableFuture<PortConnection> leader;
    private boolean hasFailed;

    ChildJvms(CommImpl comm, @Nullable List<List<String>> programs) {
        this.comm = comm;
        this.programs = programs;
    }

    @Override
    public String exchange(String own) {
        try {
            leader = leader == null ? start() : leader;
            PortConnection first = ExternalWait.await(comm, leader, MpiException.Reason.SPAWN);
            return ExternalWait.await(comm, ExternalWait.start(() -> first.exchange(own)), MpiException.Reason.SPAWN);
        } catch (IOException e) {
            hasFailed = true;
            throw new MpiException(MpiException.Reason.SPAWN, "cannot start the new ranks: " + e.getMessage(), e);
        } catch (Throwable e) {
            hasFailed = true;
            throw e;
        }
    }

    @Override
    public void close() {
        if (port != null) {
            comm.runtime.transports.resources().closeNow(port);
        }
        if (hasFailed) {
            children.forEach(Process::destroyForcibly);
        }
        CompletableFuture<?> end = CompletableFuture.allOf(
                        children.stream().map(Process::onExit).toArray(CompletableFuture<?>[]::new))
                .thenRun(() -> connections.forEach(PortConnection::close));
        // Keep this JVM alive until its children end, but only after MPI has closed, since they may wait for this rank.
        AutoCloseable awaitEnd = () -> {
            if (!end.isDone()) {
                Thread.ofPlatform().name("jmpi-children").daemon(false).start(end::join);
            }
        };
        if (!children.isEmpty()) {
            comm.runtime.transports.resources().closeWithRank(awaitEnd);
        }
    }

    private CompletableFuture<PortConnection> start() throws IOException {
        List<List<String>> commands = commandsByRank();
        Port opened = Port.onLoopback(List.of());
        comm.runtime.transports.resources().closeWithRank(opened);
        port = opened;
        CompletableFuture<PortConnection> formed = ExternalWait.start(() -> {
            try {
                return formJob(opened, commands.size());
            } catch (IOException e) {
                throw new IOException("a spawned rank ended before Mpi.init() had returned", e);
            }
        });
        for (List<String> command : commands) {
            int rank = children.size();
            ProcessBuilder builder =
                    new ProcessBuilder(new ArrayList<>(command)).inheritIO().redirectInput(new File("/dev/null"));
            builder.command().add(1, "-D" + ParentLink.PLACE + "=" + rank + "/" + commands.size());
            builder.environment().put(ParentLink.PORT, opened.name());
            // The command already has the options from these variables, which would otherwise apply twice.
            builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
            children.add(builder.start());
            var _ = children.getLast()
                    .onExit()
                    .thenAccept(child -> formed.completeExceptionally(new IOException("spawned rank " + rank
                            + " exited with status " + child.exitValue() + " before Mpi.init() had returned")));
        }
        return formed;
    }

    /** Serves the children's start-up allgathers until all send an empty text. Returns the connection to rank 0. */
    private PortConnection formJob(Port listener, int size) throws IOException {
        PortConnection[] byRank = new PortConnection[size];
        for (int i = 0; i < size; i++) {
            connections.add(listener.accept().join());
            byRank[Integer.parseInt(connections.getLast().receive())] = connections.getLast();
        }
        while (true) {
            List<String> texts = new ArrayList<>();
            for (PortConnection child : byRank) {
                texts.add(child.receive());
            }
            if (texts.stream().allMatch(String::isEmpty)) {
                return byRank[0];
            }
            String all = PmiLine.join(texts);
            for (PortConnection child : byRank) {
                child.send(all);
            }
        }
    }

    private List<List<String>> commandsByRank() {
        if (!comm.runtime.transports.processes().canMeetOtherJobs()) {
            throw new MpiException(MpiException.Reason.SPAWN, "the ranks of Mpi.run cannot spawn; use Mpi.init");
        }
        List<List<String>> commands = new ArrayList<>();
        for (List<String> words : Spawn.checked(programs)) {
            if (words.size() < 4
                    || !words.get(0).matches("-np?")
                    || !words.get(1).matches("[1-9]\\d{0,2}|10[01]\\d|102[0-4]")
                    || !words.get(2).equals("java")) {
                throw new MpiException(
                        MpiException.Reason.SPAWN,
                        "without jmpirun, a program must be -np N java ARGUMENTS, with N from 1 to 1024, and not "
                                + String.join(" ", words));
            }
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString()));
            ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                    .filter(NOT_INHERITED.asMatchPredicate().negate())
                    .forEach(command::add);
            if (System.getProperty("jdk.module.main") instanceof String module) {
                command.add("--add-modules=" + module);
            }
            command.addAll(List.of("-cp", System.getProperty("java.class.path", "")));
            command.addAll(words.subList(3, words.size()));
            commands.addAll(Collections.nCopies(Integer.parseInt(words.get(1)), command));
        }
        return commands;
    }
}
