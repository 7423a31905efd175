package jmpi.launcher.placement;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Hosts and their slots, in the order first named. Naming a host again, in any letter case, adds to its slots. */
public final class HostList {
    public static final int UNLIMITED = Integer.MAX_VALUE;

    public record Entry(String name, int slots, int maxSlots) {}

    private final Map<String, Entry> entries = new LinkedHashMap<>();

    public void add(String name, int slots, int maxSlots) {
        String key = name.toLowerCase(Locale.ROOT);
        Entry earlier = entries.getOrDefault(key, new Entry(name, 0, 0));
        entries.put(key, new Entry(earlier.name, sum(earlier.slots, slots), sum(earlier.maxSlots, maxSlots)));
    }

    public List<Entry> entries() {
        return List.copyOf(entries.values());
    }

    private static int sum(int first, int second) {
        return (int) Math.min((long) first + second, UNLIMITED);
    }
}
