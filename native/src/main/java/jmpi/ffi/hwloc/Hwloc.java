package jmpi.ffi.hwloc;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.PointerByReference;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** This host's topology. CPUs have the operating system's numbers. */
public final class Hwloc implements AutoCloseable {
    /** Where {@code struct hwloc_obj} has its {@code cpuset}. A test checks these two against the header. */
    static final int CPUSET_OFFSET = 184;

    static final int HWLOC_CPUBIND_THREAD = 2;

    private final NativeLibrary library;
    private final Pointer topology;

    private Hwloc(NativeLibrary library) throws IOException {
        this.library = library;
        PointerByReference created = new PointerByReference();
        check("hwloc_topology_init", created);
        topology = created.getValue();
        check("hwloc_topology_load", topology);
    }

    /** Loads hwloc and the topology. JNA unpacks its own library into the folder {@code scratch}. */
    public static Hwloc load(Path scratch) throws IOException {
        System.setProperty("jna.tmpdir", scratch.toString());
        try {
            return new Hwloc(NativeLibrary.getInstance("libhwloc.so.15"));
        } catch (LinkageError e) {
            throw new IOException(
                    "hwloc 2 cannot be loaded; install the package libhwloc15 (Debian, Ubuntu) or hwloc-libs (Red Hat)",
                    e);
        }
    }

    /** Returns false for a topology that {@code HWLOC_SYNTHETIC} or {@code HWLOC_XMLFILE} describes. */
    public boolean isThisSystem() {
        return callInt("hwloc_topology_is_thissystem", topology) != 0;
    }

    /** Returns the CPUs of each object of a type, such as {@code core}, {@code numa} or {@code package}. */
    public List<BitSet> objects(String type) throws IOException {
        IntByReference code = new IntByReference();
        check("hwloc_type_sscanf", type, code, 0L, 0L);
        int depth = callInt("hwloc_get_type_depth", topology, code.getValue());
        return IntStream.range(0, callInt("hwloc_get_nbobjs_by_depth", topology, depth))
                .mapToObj(index -> bitsOf(callPointer("hwloc_get_obj_by_depth", topology, depth, index)
                        .getPointer(CPUSET_OFFSET)))
                .toList();
    }

    /** Returns the CPUs on which the calling thread may run. */
    public BitSet binding() throws IOException {
        Pointer bitmap = callPointer("hwloc_bitmap_alloc");
        try {
            check("hwloc_get_cpubind", topology, bitmap, HWLOC_CPUBIND_THREAD);
            return bitsOf(bitmap);
        } finally {
            library.getFunction("hwloc_bitmap_free").invoke(new Object[] {bitmap});
        }
    }

    /** Binds the calling thread, and so the processes that it starts. */
    public void bind(BitSet cpus) throws IOException {
        Pointer bitmap = callPointer("hwloc_bitmap_alloc");
        try {
            for (int cpu : cpus.stream().toArray()) {
                check("hwloc_bitmap_set", bitmap, cpu);
            }
            check("hwloc_set_cpubind", topology, bitmap, HWLOC_CPUBIND_THREAD);
        } finally {
            library.getFunction("hwloc_bitmap_free").invoke(new Object[] {bitmap});
        }
    }

    @Override
    public void close() {
        library.getFunction("hwloc_topology_destroy").invoke(new Object[] {topology});
    }

    private BitSet bitsOf(Pointer bitmap) {
        BitSet bits = new BitSet();
        for (int bit = -1; (bit = callInt("hwloc_bitmap_next", bitmap, bit)) >= 0; ) {
            bits.set(bit);
        }
        return bits;
    }

    private void check(String function, Object... arguments) throws IOException {
        if (callInt(function, arguments) < 0) {
            throw new IOException(function + " failed");
        }
    }

    private int callInt(String function, Object... arguments) {
        return library.getFunction(function).invokeInt(arguments);
    }

    private Pointer callPointer(String function, Object... arguments) {
        return library.getFunction(function).invokePointer(arguments);
    }
}
