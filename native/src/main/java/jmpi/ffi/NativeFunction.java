package jmpi.ffi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.Collections;

/**
 * A function of a loaded library. As in libc's binding, all share one signature of integers, which travel in registers.
 */
public final class NativeFunction {
    private static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(integers(7));

    /** The most that {@link #callWith} takes. */
    private static final int MAX_ARGUMENTS = 10;

    /** Linked only when first needed. */
    private static final class Wide {
        static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(integers(MAX_ARGUMENTS));
    }

    private final MemorySegment address;

    public NativeFunction(SymbolLookup library, String name) {
        this.address = library.findOrThrow(name);
    }

    /** Returns a C pointer to a method that takes and returns {@code long}s. If the method throws, the JVM ends. */
    public static long pointerTo(
            Arena arena, MethodHandles.Lookup lookup, Object receiver, String method, int arguments) {
        try {
            FunctionDescriptor signature = integers(arguments);
            MethodHandle target = lookup.bind(receiver, method, signature.toMethodType());
            return Linker.nativeLinker().upcallStub(target, signature, arena).address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(method, e);
        }
    }

    public long call(long a) {
        return invoke(a, 0, 0, 0, 0, 0, 0);
    }

    public long call(long a, long b) {
        return invoke(a, b, 0, 0, 0, 0, 0);
    }

    public long call(long a, long b, long c) {
        return invoke(a, b, c, 0, 0, 0, 0);
    }

    public long call(long a, long b, long c, long d, long e, long f, long g) {
        return invoke(a, b, c, d, e, f, g);
    }

    /** Makes a call with up to ten arguments, and some garbage. */
    public long callWith(long... arguments) {
        long[] a = Arrays.copyOf(arguments, MAX_ARGUMENTS);
        try {
            return arguments.length <= 7
                    ? invoke(a[0], a[1], a[2], a[3], a[4], a[5], a[6])
                    : (long) Wide.CALL.invokeExact(address, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    private long invoke(long a, long b, long c, long d, long e, long f, long g) {
        try {
            return (long) CALL.invokeExact(address, a, b, c, d, e, f, g);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    private static FunctionDescriptor integers(int arguments) {
        return FunctionDescriptor.of(
                JAVA_LONG, Collections.nCopies(arguments, JAVA_LONG).toArray(new MemoryLayout[0]));
    }
}
