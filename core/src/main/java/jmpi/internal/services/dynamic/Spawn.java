package jmpi.internal.services.dynamic;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.Introduction;
import jmpi.internal.comm.LeaderLink;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.startup.pmi.PmiLine;
import jmpi.internal.startup.pmi.Supervisor;
import jmpi.internal.startup.runtime.RankRuntime;
import org.jspecify.annotations.Nullable;

/** Has jmpirun start another job. The root and that job's rank 0 then exchange their texts through jmpirun. */
public final class Spawn implements LeaderLink {
    private final CommImpl comm;
    private final Supervisor launcher;
    private final @Nullable List<List<String>> programs;

    /** The spawned job's number, once it has been asked for. */
    private @Nullable CompletableFuture<Optional<String>> job;

    private Spawn(
            CommImpl comm, @Nullable List<List<String>> programs, @Nullable CompletableFuture<Optional<String>> job) {
        this.comm = comm;
        this.launcher = comm.runtime.launcher;
        this.programs = programs;
        this.job = job;
    }

    /** The caller has entered the guard. */
    public static CommImpl children(CommImpl parents, @Nullable List<List<String>> programs, int root) {
        return Introduction.run(
                parents,
                root,
                parents.runtime.launcher.takesRequests()
                        ? new Spawn(parents, programs, null)
                        : new ChildJvms(parents, programs));
    }

    /** Returns the words that start a class from the same class path as this rank's. */
    public static List<List<String>> ofClass(int ranks, String mainClass, String... args) {
        return List.of(Stream.concat(Stream.of("-np", Integer.toString(ranks), "java", mainClass), Stream.of(args))
                .toList());
    }

    /** Joins a spawned rank to its parents at start-up. On failure the parents throw, and this process exits. */
    public static CommImpl parents(CommImpl world) {
        RankRuntime runtime = world.runtime;
        String number = Integer.toString(runtime.launcher.spawnNumber());
        try {
            return world.guard.call(() -> Introduction.run(
                    world,
                    0,
                    new Spawn(
                            world,
                            null,
                            world.rank() == 0 ? CompletableFuture.completedFuture(Optional.of(number)) : null)));
        } catch (MpiException e) {
            // After a death, other ranks may have joined successfully. Halt, so that they see this rank as failed too.
            boolean isDeath = CommunicatorFaults.isFault(e) && runtime.launcher.outlivesDeaths();
            if (isDeath) {
                Runtime.getRuntime().halt(1);
            }
            runtime.launcher
                    .request(PmiLine.of(PmiLine.HANG_UP, "job", number, "unjoined", true))
                    .join();
            runtime.gate.ifOpen(runtime::close);
            System.exit(0);
            throw e;
        }
    }

    @Override
    public String exchange(String own) {
        if (job == null) {
            job = launcher.request(PmiLine.of(
                    PmiLine.SPAWN,
                    "programs",
                    PmiLine.join(checked(programs).stream().map(PmiLine::join).toList()),
                    "class_path",
                    PmiLine.escape(System.getProperty("java.class.path"))));
        }
        return await(launcher.request(PmiLine.of(PmiLine.EXCHANGE, "job", await(job), "text", PmiLine.escape(own))));
    }

    @Override
    public void close() {
        if (job != null) {
            var _ = job.thenCompose(
                    number -> launcher.request(PmiLine.of(PmiLine.HANG_UP, "job", number.orElseThrow())));
        }
    }

    static List<List<String>> checked(@Nullable List<List<String>> programs) {
        if (programs == null || programs.isEmpty() || programs.stream().anyMatch(List::isEmpty)) {
            throw new MpiException(
                    MpiException.Reason.SPAWN, "programs must hold at least one command line, and no empty one");
        }
        return programs;
    }

    private String await(CompletableFuture<Optional<String>> reply) {
        return ExternalWait.await(comm, reply, MpiException.Reason.SPAWN).orElseThrow();
    }
}
