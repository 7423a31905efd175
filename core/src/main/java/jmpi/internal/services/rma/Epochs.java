package jmpi.internal.services.rma;

import java.util.Arrays;
import jmpi.MpiException;
import jmpi.internal.engine.p2p.Transfer;
import org.jspecify.annotations.Nullable;

/** Which one-sided calls a rank may make on a window now. */
final class Epochs {
    /** Why a target is open to this rank. */
    enum Grant {
        NONE,
        /** Another thread is waiting for the lock, or giving it up. */
        CHANGING,
        SHARED_LOCK,
        EXCLUSIVE_LOCK,
        STARTED
    }

    final Grant[] grants;

    /** How many targets are locked one by one. */
    int locks;

    boolean lockedAll;

    /** The targets of {@code start}, and the notices that {@code post} waits for; null outside their epochs. */
    int @Nullable [] started;

    Transfer @Nullable [] posted;

    private boolean fenced;

    private boolean usedSinceFence;

    Epochs(int ranks) {
        grants = new Grant[ranks];
        Arrays.fill(grants, Grant.NONE);
    }

    static MpiException refusal(String call, String why) {
        return new MpiException(MpiException.Reason.EPOCH, call + " is not allowed now: " + why);
    }

    void noteAccess(int rank) {
        if (fenced) {
            usedSinceFence = true;
        } else if (grants[rank].compareTo(Grant.CHANGING) <= 0) {
            throw refusal(
                    "an access to rank " + rank, "it is outside an epoch; call fence, lock, lockAll or start first");
        }
    }

    void checkLocked(String call, int rank) {
        if (grants[rank] != Grant.SHARED_LOCK && grants[rank] != Grant.EXCLUSIVE_LOCK) {
            throw refusal(call, "this rank holds no lock on rank " + rank);
        }
    }

    void checkAnyLocked(String call) {
        if (locks == 0 && !lockedAll) {
            throw refusal(call, "this rank holds no lock");
        }
    }

    /** Checks that accesses may begin under other rules than a fence's. */
    void beginAccess(String call, boolean mayJoinLocks) {
        checkNoAccess(call, mayJoinLocks);
        leaveFences(call);
    }

    void beginExposure() {
        checkNotPosted("post");
        leaveFences("post");
    }

    void beginFence(boolean mayEndEpoch, boolean opensEpoch) {
        checkNoAccess("fence", false);
        checkNotPosted("fence");
        if (usedSinceFence && !mayEndEpoch) {
            throw refusal("a fence with NO_PRECEDE", "there have been accesses since the last one");
        }
        fenced = opensEpoch;
        usedSinceFence = false;
    }

    void checkAllEnded(String call) {
        checkNoAccess(call, false);
        checkNotPosted(call);
        leaveFences(call);
    }

    private void checkNoAccess(String call, boolean mayJoinLocks) {
        if (lockedAll || started != null || (locks > 0 && !mayJoinLocks)) {
            throw refusal(
                    call,
                    "an epoch is still open; call "
                            + (lockedAll ? "unlockAll" : started != null ? "complete" : "unlock") + " first");
        }
    }

    private void checkNotPosted(String call) {
        if (posted != null) {
            throw refusal(call, "the epoch of post is still open; call waitFor first");
        }
    }

    private void leaveFences(String call) {
        if (usedSinceFence) {
            throw refusal(call, "accesses since the last fence are not complete; call fence first");
        }
        fenced = false;
    }
}
