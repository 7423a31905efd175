package jmpi.faults;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Throws at one chosen place. Instrumented classes and the program's callbacks report each place that they pass. */
public final class Faults {
    /** What a place stands for, and so what it throws. */
    public enum Kind {
        ALLOCATION,
        CALL,
        CALLBACK
    }

    /** A place in the code. */
    public record Site(Kind kind, String name) {}

    /** What a callback throws. */
    public static final class Injected extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    static final List<Site> SITES = new ArrayList<>();

    /** How often the victim has passed each site in this run. */
    static final int[] PASSES = new int[1 << 16];

    /** Simulated ranks run one at a time. */
    private static Thread victim;

    private static int chosenSite = -1;
    private static int chosenPass;

    private Faults() {}

    public static synchronized int register(Kind kind, String name) {
        SITES.add(new Site(kind, name));
        return SITES.size() - 1;
    }

    /** Says whether the calling thread is the victim from here. */
    public static void expose(boolean isExposed) {
        if (isExposed || victim == Thread.currentThread()) {
            victim = isExposed ? Thread.currentThread() : null;
        }
    }

    public static void pass(int site) {
        if (victim == Thread.currentThread() && PASSES[site]++ == chosenPass && site == chosenSite) {
            switch (SITES.get(site).kind) {
                case ALLOCATION -> throw new OutOfMemoryError("injected");
                case CALL -> throw new StackOverflowError("injected");
                default -> throw new Injected();
            }
        }
    }

    static void choose(int site, int pass) {
        Arrays.fill(PASSES, 0);
        victim = null;
        chosenSite = site;
        chosenPass = pass;
    }
}
