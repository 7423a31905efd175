package jmpi.internal.spi;

/** Where the job's ranks are. A <em>host</em> is a set of ranks that share memory; hosts are numbered from 0. */
public final class Placement {
    private final int self;
    private final int[] hosts;
    private final String[] names;
    private final int ranksOnMachine;
    private final boolean spansHosts;
    private final boolean hasOwnCore;
    private final long smallestHeapBytes;

    /**
     * @param hosts each rank's host
     * @param names the name of each rank's host
     * @param ranksOnMachine how many ranks compete for this rank's cores and memory, on whichever pretend hosts
     */
    public Placement(
            int self, int[] hosts, String[] names, int ranksOnMachine, boolean hasOwnCore, long smallestHeapBytes) {
        this.smallestHeapBytes = smallestHeapBytes;
        this.self = self;
        this.hasOwnCore = hasOwnCore;
        this.hosts = hosts;
        this.names = names;
        this.ranksOnMachine = ranksOnMachine;
        boolean several = false;
        for (int host : hosts) {
            several |= host != hosts[self];
        }
        this.spansHosts = several;
    }

    public int self() {
        return self;
    }

    public int size() {
        return hosts.length;
    }

    public int hostOf(int rank) {
        return hosts[rank];
    }

    public String hostName(int rank) {
        return names[rank];
    }

    public boolean isLocal(int rank) {
        return hosts[rank] == hosts[self];
    }

    public boolean spansHosts() {
        return spansHosts;
    }

    public int ranksOnMachine() {
        return ranksOnMachine;
    }

    /** The least that any rank's Java heap may grow to. */
    public long smallestHeapBytes() {
        return smallestHeapBytes;
    }

    public boolean hasOwnCore() {
        return hasOwnCore;
    }
}
