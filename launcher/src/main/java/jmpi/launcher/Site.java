package jmpi.launcher;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/** What the launcher and every agent do alike: run this host's ranks, and the agents of the hosts below. */
final class Site implements AutoCloseable {
    /** By default sshd starts to refuse at ten logins under way, and a jump host sees them all. */
    private static final int LOGINS_AT_ONCE = 8;

    private final Janitor janitor;
    private final LocalRanks ranks;
    private final List<RemoteAgent> agents = new ArrayList<>();

    Site(JobSpec job, Host here, List<Host> below, Upstream upstream) throws IOException {
        janitor = Janitor.start();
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

    void start() {
        Semaphore logins = new Semaphore(LOGINS_AT_ONCE, true);
        for (RemoteAgent agent : agents) {
            agent.start(logins);
        }
        ranks.start();
    }

    /** Passes an order on and carries it out here, without waiting. */
    void obey(Order order) {
        for (RemoteAgent agent : agents) {
            agent.send(order);
        }
        ranks.obey(order);
    }

    /** Whether a rank's process is on this host, and gone or going, even if no event says so yet. */
    boolean isExiting(int rank) {
        return ranks.isExiting(rank);
    }

    /** Returns when no rank is left here or below, and their output has been passed on. */
    void end(Order.End end) throws InterruptedException {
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
