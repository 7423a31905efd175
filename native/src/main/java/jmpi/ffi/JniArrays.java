package jmpi.ffi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Holds Java arrays in place by JNI's {@code GetPrimitiveArrayCritical}, whose function table it reaches with no C
 * code. The caller must know that the collector lets a thread go on meanwhile; others hang it at its next allocation.
 *
 * <p>A JNI call needs a reference to the array, and all that make one make a local reference. HotSpot forgets those of
 * the current frame whenever any native method returns, which can happen between two calls from Java. So each is first
 * covered by a new frame, and used only if it is still valid then.
 */
public final class JniArrays {
    /** An array that is held in place, and the global reference that keeps it alive. */
    public record Critical(long reference, long address) {}

    private static final int JNI_VERSION_21 = 0x0015_0000;

    private static final int JNI_LOCAL_REF_TYPE = 1;

    /** Indices in {@code JNIInvokeInterface} and {@code JNINativeInterface}. A test checks them against jni.h. */
    private static final int GET_ENV = 6;

    private static final int FIND_CLASS = 6;

    private static final int EXCEPTION_CLEAR = 17;

    private static final int PUSH_LOCAL_FRAME = 19;

    private static final int POP_LOCAL_FRAME = 20;

    private static final int NEW_GLOBAL_REF = 21;

    private static final int DELETE_GLOBAL_REF = 22;

    private static final int GET_OBJECT_CLASS = 31;

    private static final int GET_FIELD_ID = 94;

    private static final int GET_OBJECT_FIELD = 95;

    private static final int GET_STATIC_METHOD_ID = 113;

    private static final int CALL_STATIC_OBJECT_METHOD_A = 116;

    private static final int GET_OBJECT_ARRAY_ELEMENT = 173;

    private static final int GET_PRIMITIVE_ARRAY_CRITICAL = 222;

    private static final int RELEASE_PRIMITIVE_ARRAY_CRITICAL = 223;

    private static final int GET_OBJECT_REF_TYPE = 232;

    /** A reference is lost only while the JDK links or specialises a call. */
    private static final int MAX_TRIES = 4;

    /** JNI can find the current thread by the JDK's classes alone, under any class loader, and so the slot. */
    private final class Bootstrap extends Thread {
        @SuppressWarnings("UnusedVariable")
        private final Object slotOfOwner = slot;

        Bootstrap() {
            super("jmpi-jni");
        }

        @Override
        public void run() {
            try (Arena arena = Arena.ofConfined()) {
                long env = env();
                long threadClass = globalResultOf(env, FIND_CLASS, text(arena, "java/lang/Thread"), 0, 0);
                long method = call(
                        env,
                        GET_STATIC_METHOD_ID,
                        threadClass,
                        text(arena, "currentThread"),
                        text(arena, "()Ljava/lang/Thread;"));
                long thread = globalResultOf(env, CALL_STATIC_OBJECT_METHOD_A, threadClass, method, 0);
                long ownClass = globalResultOf(env, GET_OBJECT_CLASS, thread, 0, 0);
                long field = call(
                        env, GET_FIELD_ID, ownClass, text(arena, "slotOfOwner"), text(arena, "Ljava/lang/Object;"));
                slotReference = field == 0 ? 0 : globalResultOf(env, GET_OBJECT_FIELD, thread, field, 0);
                call(env, EXCEPTION_CLEAR, 0, 0, 0);
                for (long reference : new long[] {threadClass, thread, ownClass}) {
                    call(env, DELETE_GLOBAL_REF, reference, 0, 0);
                }
            } catch (IllegalArgumentException lost) {
                slotReference = 0;
            }
        }

        private static long text(Arena arena, String text) {
            return arena.allocateFrom(text).address();
        }
    }

    /** Where JNI picks an array up. */
    private final @Nullable Object[] slot = new Object[1];

    private final MemorySegment results = Arena.ofAuto().allocate(2 * Long.BYTES, Long.BYTES);

    private final long vm;

    private long slotReference;

    /** @throws IllegalArgumentException if the JVM's library cannot be found, or JNI does not behave as HotSpot's */
    public JniArrays() {
        long function = SymbolLookup.libraryLookup("libjvm.so", Arena.global())
                .findOrThrow("JNI_GetCreatedJavaVMs")
                .address();
        Libc.callAddress(function, results.address(), 1, results.address() + Long.BYTES, 0);
        vm = RawMemory.getLong(results.address());
        runToEnd(new Bootstrap());
        if (slotReference == 0) {
            throw new IllegalArgumentException("JNI gave no reference to an object");
        }
    }

    /** Returns null if the array was not pinned. */
    public @Nullable Critical pin(Object array) {
        if (!Thread.currentThread().isVirtual()) {
            return pinOnThisThread(array);
        }
        // A virtual thread could change its carrier between two calls, and JNI's state belongs to that.
        // The JVM keeps a joined thread and its task for a while. A finished FutureTask no longer holds the array.
        FutureTask<@Nullable Critical> pinning = new FutureTask<>(() -> pinOnThisThread(array));
        runToEnd(new Thread(pinning, "jmpi-jni"));
        return pinning.resultNow();
    }

    /** Any thread may call it. */
    public void unpin(Critical pinned) {
        if (Thread.currentThread().isVirtual()) {
            runToEnd(new Thread(() -> unpinOnThisThread(pinned), "jmpi-jni"));
        } else {
            unpinOnThisThread(pinned);
        }
    }

    private synchronized @Nullable Critical pinOnThisThread(Object array) {
        long env = env();
        long reference;
        slot[0] = array;
        try {
            reference = globalResultOf(env, GET_OBJECT_ARRAY_ELEMENT, slotReference, 0, 0);
        } catch (IllegalArgumentException lost) {
            return null;
        } finally {
            slot[0] = null;
        }
        return new Critical(reference, call(env, GET_PRIMITIVE_ARRAY_CRITICAL, reference, 0, 0));
    }

    private synchronized void unpinOnThisThread(Critical pinned) {
        long env = env();
        call(env, RELEASE_PRIMITIVE_ARRAY_CRITICAL, pinned.reference, pinned.address, 0);
        call(env, DELETE_GLOBAL_REF, pinned.reference, 0, 0);
    }

    private long env() {
        call(vm, GET_ENV, results.address(), JNI_VERSION_21, 0);
        return RawMemory.getLong(results.address());
    }

    /** Calls a function that returns a local reference, and returns a global one. */
    private static long globalResultOf(long env, int function, long a, long b, long c) {
        // Reading an address is a native method to the interpreter.
        long push = addressOf(env, PUSH_LOCAL_FRAME);
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            Libc.callAddress(push, env, 1, 0, 0);
            long local = call(env, function, a, b, c);
            Libc.callAddress(push, env, 1, 0, 0);
            boolean isValid = (int) call(env, GET_OBJECT_REF_TYPE, local, 0, 0) == JNI_LOCAL_REF_TYPE;
            long global = isValid ? call(env, NEW_GLOBAL_REF, local, 0, 0) : 0;
            call(env, POP_LOCAL_FRAME, 0, 0, 0);
            call(env, POP_LOCAL_FRAME, 0, 0, 0);
            if (global != 0) {
                return global;
            }
        }
        throw new IllegalArgumentException("JNI's local references do not last");
    }

    private static long call(long object, int function, long a, long b, long c) {
        return Libc.callAddress(addressOf(object, function), object, a, b, c);
    }

    /** Finds a function in the table that an object starts with. */
    private static long addressOf(long object, int function) {
        return RawMemory.getLong(RawMemory.getLong(object) + (long) function * Long.BYTES);
    }

    private static void runToEnd(Thread thread) {
        thread.start();
        boolean isInterrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                isInterrupted = true;
            }
        }
        if (isInterrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
