package jmpi.ffi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls C library functions whose arguments are all integers or pointers.
 *
 * <p>Linking a new signature costs milliseconds of every rank's start-up, so all functions share one: six 64-bit
 * arguments. On 64-bit Linux they travel in registers, where a function ignores those that it does not take, variadic
 * functions included.
 */
final class Libc {
    static final int EINTR = 4;

    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"));
    private static final MemoryLayout CALL_STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO_OFFSET = CALL_STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final MemorySegment UNREAD_STATE = Arena.global().allocate(CALL_STATE);

    /**
     * Captures no {@code errno}, and is linked only when first needed. The function ignores the last argument, whose
     * arena the JDK keeps open meanwhile.
     */
    private static final class Holding {
        static final MethodHandle CALL = Linker.nativeLinker()
                .downcallHandle(FunctionDescriptor.of(
                        JAVA_LONG,
                        JAVA_LONG,
                        JAVA_LONG,
                        JAVA_LONG,
                        JAVA_LONG,
                        JAVA_LONG,
                        JAVA_LONG,
                        ValueLayout.ADDRESS));
    }

    private final String name;
    private final MemorySegment address;

    Libc(String name) {
        this.name = name;
        this.address = Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }

    /** Calls a function that returns an {@code int}, with -1 for failure. */
    int callInt(long... arguments) throws IOException {
        return (int) callChecked(0xFFFF_FFFFL, arguments);
    }

    /** Calls a function that returns a size or a pointer, with -1 for failure. */
    long callLong(long... arguments) throws IOException {
        return callChecked(-1L, arguments);
    }

    /**
     * Calls a function whose failure does not matter. It shares the signature of the checked calls, so that start-up
     * links only one. That signature captures {@code errno}, which allocates until the call is optimised, and so
     * {@link #callWithoutGarbage} has a second.
     */
    long callUnchecked(long a, long b, long c, long d, long e) {
        return invoke(UNREAD_STATE, a, b, c, d, e, 0);
    }

    /** As {@link #callUnchecked}, for the path of a message or a wait. */
    long callWithoutGarbage(long a, long b, long c, long d, long e) {
        return callHolding(MemorySegment.NULL, a, b, c, d, e);
    }

    /**
     * As {@link #callWithoutGarbage}. It throws if the segment's arena is closed, and closing that fails until it
     * returns.
     */
    long callHolding(MemorySegment held, long a, long b, long c, long d, long e) {
        return invokeHolding(address, held, a, b, c, d, e);
    }

    /** Calls a function of any library, by the signature that is already linked. */
    static long callAddress(long function, long a, long b, long c, long d) {
        return invokeHolding(MemorySegment.ofAddress(function), MemorySegment.NULL, a, b, c, d, 0);
    }

    private static long invokeHolding(
            MemorySegment function, MemorySegment held, long a, long b, long c, long d, long e) {
        try {
            return (long) Holding.CALL.invokeExact(function, a, b, c, d, e, 0L, held);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    private long callChecked(long resultMask, long[] arguments) throws IOException {
        long[] a = Arrays.copyOf(arguments, 6);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(CALL_STATE);
            while (true) {
                long result = invoke(state, a[0], a[1], a[2], a[3], a[4], a[5]);
                if ((result & resultMask) != resultMask) {
                    return result;
                }
                int errno = state.get(JAVA_INT, ERRNO_OFFSET);
                if (errno != EINTR) {
                    long text = new Libc("strerror").callUnchecked(errno, 0, 0, 0, 0);
                    throw new IOException(name + ": " + RawMemory.ALL.getString(text));
                }
            }
        }
    }

    private long invoke(MemorySegment state, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) CALL.invokeExact(address, state, a, b, c, d, e, f);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }
}
