package jmpi.internal.base.pin;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.invoke.VarHandle;
import java.lang.management.ManagementFactory;
import java.util.NoSuchElementException;
import jmpi.ffi.JniArrays;
import jmpi.ffi.RawMemory;
import org.jspecify.annotations.Nullable;

/**
 * Whether this JVM can hold an array in place while its threads and its collector go on. JNI promises no such thing, so
 * it is tried only with collectors that are known to pin a region at a time, and used only if a probe agrees.
 *
 * @param arrays null if arrays must be copied
 * @param why words that complete "arrays are pinned in place, because ..." or "arrays are copied, because ..."
 * @param regionBytes how much of the heap one pin holds at least
 */
public record ArrayPinning(@Nullable JniArrays arrays, String why, long regionBytes) {
    /** Shenandoah does not report its region size. It divides the heap by this number, within the bounds below. */
    private static final int SHENANDOAH_REGIONS = 2048;

    private static final long MIN_SHENANDOAH_REGION_BYTES = 256 << 10;

    private static final long MAX_SHENANDOAH_REGION_BYTES = 32 << 20;

    private static final long PROBE = 0x6A6D_7069_2070_696EL;

    private static final class OfThisJvm {
        static final ArrayPinning PINNING = find();
    }

    /** The first call takes some milliseconds. */
    public static ArrayPinning ofThisJvm() {
        return OfThisJvm.PINNING;
    }

    /** Prints whether this JVM pins arrays. {@code jmpi-info} runs it in a child JVM that has a rank's collector. */
    public static void main(String[] args) {
        System.out.println(ofThisJvm().describe());
    }

    public String describe() {
        return (arrays == null ? "copied, because " : "pinned in place, because ") + why;
    }

    private static ArrayPinning find() {
        try {
            HotSpotDiagnosticMXBean jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            if (isOn(jvm, "CheckJNICalls")) {
                return refused("under -Xcheck:jni the JVM pins nothing");
            }
            if (isOn(jvm, "UseG1GC")) {
                return probe(
                        "G1", Long.parseLong(jvm.getVMOption("G1HeapRegionSize").getValue()));
            }
            if (!isOn(jvm, "UseShenandoahGC")) {
                return refused(
                        "only the collectors G1 and Shenandoah can pin one array; -XX:+UseG1GC chooses the first");
            }
            long share = Long.highestOneBit(Runtime.getRuntime().maxMemory() / SHENANDOAH_REGIONS);
            return probe("Shenandoah", Math.clamp(share, MIN_SHENANDOAH_REGION_BYTES, MAX_SHENANDOAH_REGION_BYTES));
        } catch (IllegalArgumentException | NoSuchElementException e) {
            return refused("this JVM is not HotSpot on Linux (" + e.getMessage() + ")");
        }
    }

    private static boolean isOn(HotSpotDiagnosticMXBean jvm, String option) {
        return Boolean.parseBoolean(jvm.getVMOption(option).getValue());
    }

    /** Pins an array, stores into it, and reads the value back by address, which fails if JNI made a copy. */
    private static ArrayPinning probe(String collector, long regionBytes) {
        JniArrays arrays = new JniArrays();
        long[] array = new long[1];
        if (arrays.pin(array) instanceof JniArrays.Critical pinned) {
            array[0] = PROBE;
            VarHandle.fullFence();
            boolean isInPlace = RawMemory.getLong(pinned.address()) == PROBE;
            arrays.unpin(pinned);
            if (isInPlace) {
                return new ArrayPinning(arrays, "the collector is " + collector, regionBytes);
            }
        }
        return refused("this JVM's " + collector + " did not pin an array in place");
    }

    private static ArrayPinning refused(String why) {
        return new ArrayPinning(null, why, 0);
    }
}
