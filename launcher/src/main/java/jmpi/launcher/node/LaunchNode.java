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

/** What the launcher and every agent do alike: run this host's ranks, and the agents of the hosts below. */
public final class LaunchNode implements AutoCloseable {
    /** By default sshd starts to refuse at ten logins under way, and a jump host sees them all. */
    private static final int LOGINS_AT_ONCE = 8;

    private final CleanupProcess janitor;
    private final LocalRanks ranks;
    private final List<RemoteAgent> agents = new ArrayList<>();

    public LaunchNode(JobSpec job, Host here, List<Host> below, EventSink upstream) throws IOException {
        janitor = CleanupProcess.start();
        try {
            ranks = new LocalRanks(job, here, janitor, upstream);
        } catch (IOException e) {
            janitor.close();
            throw e;
        }
        int branches = Math.min(below.size(), job.carrier().fanOut());
        for (int branch = 0; branch < branches; branch++) {
            List<Host> hosts = below.subList(branch * below.size() / branches, (branch + 1) * below.size() / branches);
            agents.add(new RemoteAgent(job, hosts, janitor, upstream));
        }
    }

    public void start() {
        Semaphore logins = new Semaphore(LOGINS_AT_ONCE, true);
        for (RemoteAgent agent : agents) {
            agent.start(logins);
        }
        ranks.start();
    }

    /** Passes an order on and carries it out here, without waiting. */
    public void obey(Command order) {
        for (RemoteAgent agent : agents) {
            agent.send(order);
        }
        ranks.obey(order);
    }

    /** Whether a rank's process is on this host, and gone or going, even if no event says so yet. */
    public boolean isExiting(int rank) {
        return ranks.isExiting(rank);
    }

    /** Returns when no rank is left here or below, and their output has been passed on. */
    public void end(Command.End end) throws InterruptedException {
        for (RemoteAgent agent : agents) {
            agent.send(end);
        }
        ranks.end(end);
        for (RemoteAgent agent : agents) {
            agent.awaitEnd();
        }
    }

    @Override
    public void close() throws IOException {
        try (janitor) {
            ranks.close();
        }
    }
}
