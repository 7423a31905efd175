package jmpi.internal.coll;

import jmpi.internal.memory.Element;
import jmpi.internal.memory.Memory;
import jmpi.internal.p2p.CallSignature;
import jmpi.internal.reduce.ElementOperation;
import jmpi.internal.reduce.Operation;
import jmpi.internal.reduce.Predefined;
import jmpi.internal.reduce.Reducer;
import org.jspecify.annotations.Nullable;

/** The checked arguments of one collective call. One object serves call after call. */
public final class Call {
    public static final int NO_ROOT = -1;

    /** Between two groups, what the root passes as the root, and what the others of its group pass. */
    public static final int ROOT = -4;

    public static final int BYSTANDER = -2;

    /** Stands for any operation that is not predefined, beside the ordinals of those. */
    static final int USER_OPERATION = 15;

    public final Side send = new Side();
    public final Side recv = new Side();
    public Operation operation = Predefined.SUM;
    /** Whether this rank's own data already lies where its result goes. */
    public boolean inPlace;
    /** Whether results would land on input that is still needed, which must therefore be copied first. */
    public boolean overwritesInput;

    /** Null unless the call is among neighbours. */
    public @Nullable Neighbors neighbors;

    /** Null unless the call makes a communicator. */
    @Nullable
    CommunicatorSetup setup;

    Collective collective = Collective.BARRIER;
    int rank;
    int size;
    int hostCount;
    int root;
    Element element = Element.BYTE;
    /** The length of the buffer, or of its largest block; the same on all ranks. It is 0 if they cannot all know it. */
    long bytes;

    boolean isEmpty;

    private final Reducer reducer;
    boolean isDescribed;

    Call(Reducer reducer) {
        this.reducer = reducer;
    }

    /** Sets a length that tells every rank whether there is anything to do. */
    public Call sized(Element type, long byteCount) {
        isEmpty = byteCount == 0;
        return varying(type, byteCount);
    }

    /** Sets a length for a call that goes ahead even if it is 0. */
    public Call varying(Element type, long byteCount) {
        element = type;
        bytes = byteCount;
        return this;
    }

    void begin(Collective kind, Team team, int rootRank) {
        if (isDescribed) {
            // A call that was refused, or only checked, has left its buffers here.
            clear();
        }
        isDescribed = true;
        collective = kind;
        rank = team.context.rank();
        size = team.context.size();
        hostCount = team.hostCount;
        root = rootRank;
        element = Element.BYTE;
        bytes = 0;
        isEmpty = false;
        inPlace = false;
        overwritesInput = false;
    }

    /** Lets go of the user's objects. */
    void clear() {
        isDescribed = false;
        send.clear();
        recv.clear();
        operation = Predefined.SUM;
        neighbors = null;
        setup = null;
    }

    /** Between two groups, the ranks name the root in different ways. */
    int signature(boolean isBetweenGroups) {
        return CallSignature.of(collective.ordinal(), operationNumber(), isBetweenGroups ? NO_ROOT : root);
    }

    int operationNumber() {
        return operation instanceof Predefined known ? known.ordinal() : USER_OPERATION;
    }

    /** Returns the rank {@code distance} above this one, round the ring. The distance is at most the size. */
    int above(int distance) {
        return rank + distance < size ? rank + distance : rank + distance - size;
    }

    int below(int distance) {
        return above(size - distance);
    }

    /** Returns the next rank towards the root in a binomial tree. */
    int treeParent() {
        return below(Integer.lowestOneBit(below(root)));
    }

    /** Returns how many ranks that tree holds from this one down. They are this rank and the next ones above it. */
    int subtreeSize() {
        int fromRoot = below(root);
        return fromRoot == 0 ? size : Math.min(Integer.lowestOneBit(fromRoot), size - fromRoot);
    }

    /** Tells whether this rank gets a result. */
    boolean receives() {
        return root == NO_ROOT || root == rank;
    }

    /** Combines one operand of each rank, from {@code skip} bytes in. */
    void reduceAll(long[] addresses, long skip, Memory out, long outOffset, long byteCount) {
        reducer.reduceAll((ElementOperation) operation, element, addresses, skip, out, outOffset, byteCount);
    }

    void reduce(
            Memory left, long leftOffset, Memory right, long rightOffset, Memory out, long outOffset, long byteCount) {
        reducer.reduce(operation, element, left, leftOffset, right, rightOffset, out, outOffset, byteCount);
    }
}
