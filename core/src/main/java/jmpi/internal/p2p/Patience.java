package jmpi.internal.p2p;

/**
 * How long a waiting rank stays awake.
 *
 * @param spins looks before it first gives way to another thread
 * @param yields further looks before it sleeps
 */
public record Patience(int spins, int yields) {
    private static final Patience OWN_CORE = new Patience(2048, 2048);
    /** The peer is probably waiting for this core. */
    private static final Patience SHARED_CORE = new Patience(0, 32);

    public static Patience of(boolean hasOwnCore) {
        return hasOwnCore ? OWN_CORE : SHARED_CORE;
    }

    boolean hasOwnCore() {
        return spins > 0;
    }
}
