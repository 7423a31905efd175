package jmpi.ffi;

import java.lang.foreign.Arena;

/**
 * The signal handlers that the process had at one moment. Closing puts them back. Fabric libraries install their own as
 * they load, and the JVM would then die of the SIGSEGV of an ordinary null check.
 */
public final class SignalHandlers implements AutoCloseable {
    private static final Libc SIGACTION = new Libc("sigaction");
    private static final int LAST_SIGNAL = 64;

    /** More than a {@code struct sigaction}, which starts with the handler. */
    private static final int ACTION_BYTES = 256;

    private static final long SIG_DFL = 0;

    private final Arena arena = Arena.ofConfined();
    private final long actions = RawMemory.allocate(arena, (LAST_SIGNAL + 1L) * ACTION_BYTES);

    /** Saves the handlers. */
    public SignalHandlers() {
        for (long signal = 1; signal <= LAST_SIGNAL; signal++) {
            SIGACTION.callUnchecked(signal, 0, actions + signal * ACTION_BYTES, 0, 0);
        }
    }

    /** A signal that nobody handled stays with whoever has taken it. */
    @Override
    public void close() {
        for (long signal = 1; signal <= LAST_SIGNAL; signal++) {
            if (RawMemory.getLong(actions + signal * ACTION_BYTES) != SIG_DFL) {
                SIGACTION.callUnchecked(signal, actions + signal * ACTION_BYTES, 0, 0, 0);
            }
        }
        arena.close();
    }
}
