package jmpi.internal.transport.registration;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import jmpi.ffi.RawMemory;
import jmpi.ffi.SharedFiles;
import jmpi.internal.transport.spi.RdmaDevice;

/** Keeps a list of what is registered, and refuses past its limits, as a real device does. */
public class PretendDevice implements RdmaDevice {
    private record Range(long start, long end) {}

    private final Map<Long, Range> live = new HashMap<>();
    private long handles;

    public long limitBytes = Long.MAX_VALUE;
    public int limitEntries = Integer.MAX_VALUE;
    public long poolBytes;
    public int pinsPerPage = 1;
    public BooleanSupplier refusesAnyway = () -> false;
    public long registeredBytes;
    public int peakEntries;

    public int entries() {
        return live.size();
    }

    public boolean covers(long handle, long address, long bytes) {
        return live.get(handle) instanceof Range range && range.start <= address && address + bytes <= range.end;
    }

    @Override
    public boolean offloadsReads() {
        return true;
    }

    @Override
    public int pinsPerPage() {
        return pinsPerPage;
    }

    @Override
    public long poolBytes() {
        return poolBytes;
    }

    @Override
    public long headroomBytes() {
        return 0;
    }

    @Override
    public long register(long address, long bytes) {
        if ((address | bytes) % SharedFiles.PAGE_BYTES != 0 || bytes <= 0) {
            throw new AssertionError(bytes + " bytes at " + address + " are not whole pages");
        }
        if (registeredBytes + bytes > limitBytes || live.size() >= limitEntries || refusesAnyway.getAsBoolean()) {
            return REFUSED;
        }
        live.put(++handles, new Range(address, address + bytes));
        registeredBytes += bytes;
        peakEntries = Math.max(peakEntries, live.size());
        return handles;
    }

    @Override
    public void unregister(long handle, long bytes) {
        Range range = live.remove(handle);
        if (range == null || range.end - range.start != bytes) {
            throw new AssertionError(handle + " is not a registration of " + bytes + " bytes");
        }
        registeredBytes -= bytes;
    }

    @Override
    public int packKey(long handle, long keyAddress, int capacityBytes) {
        RawMemory.putLong(keyAddress, handle);
        return Long.BYTES;
    }

    @Override
    public void write(
            int peer,
            long keyAddress,
            int keyBytes,
            long remoteAddress,
            long handle,
            long address,
            long bytes,
            Completion done) {
        throw new UnsupportedOperationException("this device has no peers");
    }

    @Override
    public void read(
            int peer,
            long keyAddress,
            int keyBytes,
            long remoteAddress,
            long handle,
            long address,
            long bytes,
            Completion done) {
        throw new UnsupportedOperationException();
    }
}
