package jmpi.internal.base.process;

/** Names a process to the ranks of any job, which peer numbers do not. */
public record ProcessId(long job, int rank) implements Comparable<ProcessId> {
    @Override
    public int compareTo(ProcessId other) {
        return job != other.job ? Long.compare(job, other.job) : Integer.compare(rank, other.rank);
    }
}
