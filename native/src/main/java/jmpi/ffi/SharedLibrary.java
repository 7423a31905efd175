package jmpi.ffi;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** A library that {@code dlopen} has loaded for good. The JDK's own loading cannot make its symbols global. */
public final class SharedLibrary {
    private static final Libc DLOPEN = new Libc("dlopen");
    private static final Libc DLSYM = new Libc("dlsym");
    private static final Libc DLERROR = new Libc("dlerror");
    private static final int RTLD_LAZY = 1;
    private static final int RTLD_GLOBAL = 0x100;

    private final String name;
    private final long handle;

    private SharedLibrary(String name, long handle) {
        this.name = name;
        this.handle = handle;
    }

    /** Loads a file, or has the loader search for a bare name. The library's plug-ins can then see its symbols. */
    public static SharedLibrary open(String name) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            long handle = DLOPEN.callUnchecked(arena.allocateFrom(name).address(), RTLD_LAZY | RTLD_GLOBAL, 0, 0, 0);
            if (handle == 0) {
                long why = DLERROR.callUnchecked(0, 0, 0, 0, 0);
                throw new IOException(why == 0 ? name + ": dlopen failed" : RawMemory.ALL.getString(why));
            }
            return new SharedLibrary(name, handle);
        }
    }

    public String name() {
        return name;
    }

    /** Returns the address of a symbol of the library or of one that it needs, or 0. */
    public long addressOf(String symbol) {
        try (Arena arena = Arena.ofConfined()) {
            return DLSYM.callUnchecked(handle, arena.allocateFrom(symbol).address(), 0, 0, 0);
        }
    }

    public NativeFunction function(String symbol) {
        return new NativeFunction(
                wanted ->
                        Optional.of(MemorySegment.ofAddress(addressOf(wanted))).filter(found -> found.address() != 0),
                symbol);
    }
}
