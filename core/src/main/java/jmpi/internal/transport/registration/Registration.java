package jmpi.internal.transport.registration;

import jmpi.internal.base.pin.PinnedArray;
import org.jspecify.annotations.Nullable;

/** A range of whole pages that is registered with the RDMA device. */
public final class Registration {
    final long start;
    final long end;
    final long handle;

    /** Null once look-ups no longer find it; it then lasts only until its last user is done. */
    @Nullable
    RegistrationIndex owner;

    /** Null unless the pages are those of an array. */
    @Nullable
    PinnedArray pin;

    int users;

    /** How many of the users are fragments announced in an RTS. */
    int rtsUsers;
    /** Its neighbours in the ring of idle registrations. */
    Registration older = this;

    Registration newer = this;

    Registration(long start, long end, long handle) {
        this.start = start;
        this.end = end;
        this.handle = handle;
    }

    long bytes() {
        return end - start;
    }

    void unlink() {
        older.newer = newer;
        newer.older = older;
    }

    void linkBefore(Registration next) {
        older = next.older;
        newer = next;
        older.newer = this;
        next.older = this;
    }
}
