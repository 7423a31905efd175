package jmpi.internal.transport.registration;

import jmpi.internal.transport.spi.RdmaDevice;

/** Stands in for the device of a network that has none, under a cache that may hold no entry. */
public final class NoRdmaDevice implements RdmaDevice {
    @Override
    public boolean offloadsReads() {
        return false;
    }

    @Override
    public int pinsPerPage() {
        return 0;
    }

    @Override
    public long poolBytes() {
        return 0;
    }

    @Override
    public long headroomBytes() {
        return 0;
    }

    @Override
    public long register(long address, long bytes) {
        return REFUSED;
    }

    @Override
    public void unregister(long handle, long bytes) {
        throw nothingIsRegistered();
    }

    @Override
    public int packKey(long handle, long keyAddress, int capacityBytes) {
        throw nothingIsRegistered();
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
        throw nothingIsRegistered();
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
        throw nothingIsRegistered();
    }

    private static AssertionError nothingIsRegistered() {
        return new AssertionError("nothing is registered");
    }
}
