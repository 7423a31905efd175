package jmpi.internal.engine.progress;

/**
 * How long a waiting rank stays awake.
 *
 * @param spins looks before it first gives way to another thread
 * @param yields further looks before it sleeps
 */
public record SpinLimits(int spins, int yields) {
    private static final SpinLimits OWN_CORE = new SpinLimits(2048, 2048);
    /** The peer is probably waiting for this core. */
    private static final SpinLimits SHARED_CORE = new SpinLimits(0, 32);

    public static SpinLimits of(boolean hasOwnCore) {
        return hasOwnCore ? OWN_CORE : SHARED_CORE;
    }

    boolean hasOwnCore() {
        return spins > 0;
    }
}
