package jmpi.internal.base.process;

/** Identifies a process in a way that ranks of all jobs share, unlike a peer number, which is local to a rank. */
public record ProcessId(long job, int rank) implements Comparable<ProcessId> {
    @Override
    public int compareTo(ProcessId other) {
        return job != other.job ? Long.compare(job, other.job) : Integer.compare(rank, other.rank);
    }
}
