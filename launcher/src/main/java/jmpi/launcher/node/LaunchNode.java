package jmpi.launcher.node;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import jmpi.launcher.job.JobSpec;
import jmpi.launcher.os.CleanupProcess;
import jmpi.launcher.placement.Host;
import jmpi.launcher.wire.Command;
import jmpi.launcher.wire.EventSink;

/** One node of the launch tree, in the launcher or in an agent: this host's ranks, and the agents of its children. */
public final class LaunchNode implements AutoCloseable {
    /** By default sshd starts to refuse at ten logins under way, and a jump host sees them all. */
    private static final int MAX_CONCURRENT_LOGINS = 8;

    private final CleanupProcess cleanup;
    private final LocalRanks ranks;
    private final List<RemoteAgent> agents = new ArrayList<>();

    public LaunchNode(JobSpec job, Host localHost, List<Host> descendants, EventSink events) throws IOException {
        cleanup = CleanupProcess.start();
        try {
            ranks = new LocalRanks(job, localHost, cleanup, events);
        } catch (IOException e) {
            cleanup.close();
            throw e;
        }
        int children = Math.min(descendants.size(), job.remoteShell().fanOut());
        for (int child = 0; child < children; child++) {
            List<Host> subtree = descendants.subList(
                    child * descendants.size() / children, (child + 1) * descendants.size() / children);
            agents.add(new RemoteAgent(job, subtree, cleanup, events));
        }
    }

    public void start() {
        Semaphore logins = new Semaphore(MAX_CONCURRENT_LOGINS, true);
        for (RemoteAgent agent : agents) {
            agent.start(logins);
        }
        ranks.start();
    }

    /** Forwards a command to the children and executes it here, without waiting. */
    public void execute(Command command) {
        for (RemoteAgent agent : agents) {
            agent.send(command);
        }
        ranks.execute(command);
    }

    /** Whether a rank's process is on this host, and gone or going, even if no event says so yet. */
    public boolean isExiting(int rank) {
        return ranks.isExiting(rank);
    }

    /** Returns when no rank is left in this subtree, and their output has been passed on. */
    public void shutdown(Command.Shutdown shutdown) throws InterruptedException {
        for (RemoteAgent agent : agents) {
            agent.send(shutdown);
        }
        ranks.shutdown(shutdown);
        for (RemoteAgent agent : agents) {
            agent.awaitShutdown();
        }
    }

    @Override
    public void close() throws IOException {
        try (cleanup) {
            ranks.close();
        }
    }
}
