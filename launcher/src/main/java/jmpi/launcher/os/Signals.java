package jmpi.launcher.os;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;

/** Signals, and the exit statuses by which they show. */
public final class Signals {
    /** Shells and the JDK report death by signal N as this status plus N. */
    private static final int BASE_STATUS = 128;

    /** Linux's signals, from number 1. */
    private static final List<String> NAMES = List.of(("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE"
                    + " ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS")
            .split(" ", 0));

    private static final List<String> TERMINATING = List.of("HUP", "INT", "TERM");

    private Signals() {}

    /** Returns the name, such as SIGKILL, of the signal that gives this exit status. */
    public static Optional<String> nameOf(int status) {
        int index = status - BASE_STATUS - 1;
        return index >= 0 && index < NAMES.size() ? Optional.of("SIG" + NAMES.get(index)) : Optional.empty();
    }

    /** Whether the status comes from a signal that may have gone to the whole process group, launcher included. */
    public static boolean mayBeGroupSignal(int status) {
        return nameOf(status).isPresent() && TERMINATING.contains(NAMES.get(status - BASE_STATUS - 1));
    }

    public static void handle(String name, Runnable action) {
        Class<?> handler = signalClass("SignalHandler");
        var _ = install(name, Proxy.newProxyInstance(handler.getClassLoader(), new Class<?>[] {handler}, (_, _, _) -> {
            action.run();
            return null;
        }));
    }

    /** Ignores a signal, and returns an action that restores the previous handler. */
    static Runnable ignore(String name) {
        try {
            Object before = install(
                    name, signalClass("SignalHandler").getField("SIG_IGN").get(null));
            return () -> install(name, before);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JDK cannot ignore SIG" + name, e);
        }
    }

    /** Calls {@code sun.misc.Signal} by reflection, since javac's warning about direct use cannot be suppressed. */
    private static Object install(String name, Object handler) {
        try {
            Class<?> signal = signalClass("Signal");
            return signal.getMethod("handle", signal, signalClass("SignalHandler"))
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JDK cannot catch SIG" + name, e);
        }
    }

    private static Class<?> signalClass(String name) {
        try {
            return Class.forName("sun.misc." + name);
        } catch (ClassNotFoundException e) {
            throw new LinkageError("this JDK cannot catch signals", e);
        }
    }
}
