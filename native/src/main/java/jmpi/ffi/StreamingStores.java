package jmpi.ffi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Copies with non-temporal stores, which go to memory without first taking each cache line from the core that has it.
 * Neither the JDK nor the C library offers them at a message's lengths, so this is a loop of SSE2 instructions, which
 * every x86-64 processor has.
 *
 * <p>Loading the class costs some milliseconds.
 */
public final class StreamingStores {
    /** Takes a source, an offset in it, a target and a length. */
    private static final String CODE = String.join(
            "",
            "4801f7", //     add     rdi, rsi
            "f30f6f07", //   movdqu  xmm0, [rdi]          loop:
            "f30f6f4f10", // movdqu  xmm1, [rdi + 16]
            "f30f6f5720", // movdqu  xmm2, [rdi + 32]
            "f30f6f5f30", // movdqu  xmm3, [rdi + 48]
            "660fe702", //   movntdq [rdx], xmm0
            "660fe74a10", // movntdq [rdx + 16], xmm1
            "660fe75220", // movntdq [rdx + 32], xmm2
            "660fe75a30", // movntdq [rdx + 48], xmm3
            "4883c740", //   add     rdi, 64
            "4883c240", //   add     rdx, 64
            "4883e940", //   sub     rcx, 64
            "75cc", //       jnz     loop
            "0faef8", //     sfence
            "c3"); //        ret

    /** A collection has to wait for a call to end. */
    private static final long MAX_CALL_BYTES = 256 << 10;

    private static final int PROT_READ_WRITE = 3;
    private static final int PROT_READ_EXEC = 5;
    private static final int MAP_PRIVATE_ANONYMOUS = 0x22;

    private static final @Nullable MethodHandle COPY = link();

    /** By then HotSpot has compiled the call. Threads may lose each other's counts, which only puts that off. */
    private static final int CALLS_UNTIL_COMPILED = 30_000;

    private static int calls;

    private StreamingStores() {}

    public static boolean areCompiled() {
        return calls >= CALLS_UNTIL_COMPILED;
    }

    /** Returns false on other processors, and where a process may not make code. */
    public static boolean areAvailable() {
        return COPY != null;
    }

    /**
     * Copies whole cache lines to an address at the start of one. The caller has checked the source's range.
     *
     * @throws IllegalStateException if the source's arena is closed
     */
    public static void copy(MemorySegment source, long offset, long target, long bytes) {
        if (!areCompiled()) {
            calls++;
        }
        try {
            for (long done = 0; done < bytes; done += MAX_CALL_BYTES) {
                requireNonNull(COPY)
                        .invokeExact(source, offset + done, target + done, Math.min(MAX_CALL_BYTES, bytes - done));
            }
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    private static @Nullable MethodHandle link() {
        if (!"amd64".equals(System.getProperty("os.arch"))) {
            return null;
        }
        try {
            long page =
                    new Libc("mmap").callLong(0, SharedFiles.PAGE_BYTES, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0);
            RawMemory.ALL
                    .asSlice(page)
                    .copyFrom(MemorySegment.ofArray(HexFormat.of().parseHex(CODE)));
            new Libc("mprotect").callInt(page, SharedFiles.PAGE_BYTES, PROT_READ_EXEC);
            return Linker.nativeLinker()
                    .downcallHandle(
                            MemorySegment.ofAddress(page),
                            FunctionDescriptor.ofVoid(ValueLayout.ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                            Linker.Option.critical(true));
        } catch (IOException refused) {
            return null;
        }
    }
}
