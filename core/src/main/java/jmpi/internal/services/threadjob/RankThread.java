package jmpi.internal.services.threadjob;

/** The thread of one rank. It is a daemon, since a failed job may have to leave it running. */
public final class RankThread extends Thread {
    RankThread(Runnable rank, String name) {
        super(rank, name);
        setDaemon(true);
    }
}
