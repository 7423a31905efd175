package jmpi.launcher.placement;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;
import jmpi.internal.base.process.Ranges;
import jmpi.launcher.util.BadInputException;

/**
 * Maps ranks to hosts, one application context after another. When all slots are taken, they are all handed out again.
 */
public final class RankMap {
    public static final int MAX_RANKS = 16384;
    public static final int MAX_RANKS_ON_HOST = 1024;

    private final boolean byNode;
    private final int spawnNumber;
    private final Map<String, Host> hosts = new LinkedHashMap<>();
    private final List<Host> hostOfRank = new ArrayList<>();

    /** @param byNode whether consecutive ranks go to different hosts */
    public RankMap(boolean byNode) {
        this(byNode, 0);
    }

    /** @param spawnNumber the number by which messages name a spawned job, or 0 for the first job */
    public RankMap(boolean byNode, int spawnNumber) {
        this.spawnNumber = spawnNumber;
        this.byNode = byNode;
    }

    /** Adds an application context's ranks; by default, one for each slot that earlier ones left. */
    public void add(int appNum, List<HostList.Entry> entries, OptionalInt ranks) {
        long end = size() + (ranks.isPresent() ? ranks.getAsInt() : freeSlots(entries));
        if (end > MAX_RANKS || end == size()) {
            throw new BadInputException(
                    end == size()
                            ? "no slot is left for program " + (appNum + 1) + "; give it -np"
                            : "the job would have " + end + " ranks, and the limit is " + MAX_RANKS);
        }
        for (long round = 1; size() < end; ) {
            int before = size();
            for (HostList.Entry entry : entries) {
                Host host = hostOf(entry);
                long room = Math.min(round * entry.slots(), entry.maxSlots())
                        - host.ranks().size();
                for (long taken = 0; taken < (byNode ? Math.min(room, 1) : room) && size() < end; taken++) {
                    place(host, appNum);
                }
            }
            if (size() == before && round++ > MAX_RANKS_ON_HOST) {
                throw new BadInputException("the hosts' max_slots allow only " + size() + " of the " + end + " ranks");
            }
        }
    }

    /**
     * Numbers the ranks from {@code first} on anew, host by host or across the hosts in turn. Each host keeps its
     * count.
     */
    public void renumber(int first, boolean acrossHosts) {
        List<Host> placed = hostOfRank.subList(first, size());
        int appNum = requireNonNull(placed.getFirst().ranks().get(first));
        Map<String, Integer> left = new HashMap<>();
        placed.forEach(host -> left.merge(host.name(), 1, Integer::sum));
        int end = size();
        placed.clear();
        hosts.values().forEach(host -> host.ranks().tailMap(first).clear());
        while (size() < end) {
            for (Host host : hosts.values()) {
                int count = Math.min(left.getOrDefault(host.name(), 0), acrossHosts ? 1 : MAX_RANKS);
                left.merge(host.name(), -count, Integer::sum);
                IntStream.range(0, count).forEach(_ -> place(host, appNum));
            }
        }
    }

    public int size() {
        return hostOfRank.size();
    }

    /** Returns the hosts that have ranks. */
    public List<Host> hosts() {
        List<Host> used = new ArrayList<>();
        for (Host host : hosts.values()) {
            if (!host.ranks().isEmpty()) {
                used.add(host);
            }
        }
        return used;
    }

    public boolean usesAgents() {
        Host local = hosts.get(Host.LOCAL);
        return local == null || local.ranks().size() < size();
    }

    public String hostName(int rank) {
        return hostOfRank.get(rank).name();
    }

    /** Names a rank in a message, with its host unless the job is all on this one. */
    public String describe(int rank) {
        return "rank " + rank + ofJob() + (usesAgents() ? " on host " + hostName(rank) : "");
    }

    /** Returns what follows a rank's number in a message. */
    public String ofJob() {
        return spawnNumber == 0 ? "" : " of spawned job " + spawnNumber;
    }

    public int appNumOf(int rank) {
        return requireNonNull(hostOfRank.get(rank).ranks().get(rank));
    }

    /** Lists a host's ranks. */
    public String describe(Host host) {
        BitSet ranks = new BitSet();
        host.ranks().keySet().forEach(ranks::set);
        return "host " + host.name() + " has " + Ranges.format("rank", ranks);
    }

    private long freeSlots(List<HostList.Entry> entries) {
        long free = 0;
        for (HostList.Entry entry : entries) {
            free += Math.max(
                    0,
                    Math.min(entry.slots(), entry.maxSlots())
                            - hostOf(entry).ranks().size());
        }
        return free;
    }

    private Host hostOf(HostList.Entry entry) {
        return hosts.computeIfAbsent(
                entry.name().toLowerCase(Locale.ROOT), _ -> new Host(entry.name(), new TreeMap<>()));
    }

    private void place(Host host, int appNum) {
        if (host.ranks().size() == MAX_RANKS_ON_HOST) {
            throw new BadInputException(
                    host.name() + " would have more than " + MAX_RANKS_ON_HOST + " ranks, the limit for one host");
        }
        host.ranks().put(size(), appNum);
        hostOfRank.add(host);
    }
}
