package jmpi.internal.coll;

import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.reduce.ElementOperation;
import jmpi.internal.base.reduce.Operation;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.base.reduce.Reducer;
import jmpi.internal.engine.context.CallSignature;
import jmpi.internal.engine.context.Context;
import org.jspecify.annotations.Nullable;

/** The checked arguments of one collective call. One object serves call after call. */
public final class CollectiveCall {
    public static final int NO_ROOT = -1;

    /** The operation number of every user-defined operation. Predefined ones use their ordinals. */
    public static final int USER_OPERATION = 15;

    public final BufferLayout send = new BufferLayout();
    public final BufferLayout recv = new BufferLayout();
    public Operation operation = Predefined.SUM;
    /** Whether this rank's own data already lies where its result goes. */
    public boolean inPlace;
    /** Whether results would land on input that is still needed, which must therefore be copied first. */
    public boolean overwritesInput;

    /**
     * Null unless the call has its own algorithm, as one among neighbours does, and so does not ask the selection
     * table.
     */
    public @Nullable Algorithm algorithm;

    public Collective collective = Collective.BARRIER;
    public int rank;
    public int size;
    public int hostCount;
    public int root;
    public Element element = Element.BYTE;
    /** The length of the buffer, or of its largest block; the same on all ranks. It is 0 if they cannot all know it. */
    public long bytes;

    public boolean isEmpty;

    public final Reducer reducer;
    public boolean isDescribed;

    public CollectiveCall(Reducer reducer) {
        this.reducer = reducer;
    }

    /** Sets the type and length of a call that all ranks skip if the length is 0. */
    public CollectiveCall sized(Element type, long byteCount) {
        isEmpty = byteCount == 0;
        return varying(type, byteCount);
    }

    /** Sets a length for a call that goes ahead even if it is 0. */
    public CollectiveCall varying(Element type, long byteCount) {
        element = type;
        bytes = byteCount;
        return this;
    }

    public void begin(Collective kind, Context context, int hosts, int rootRank) {
        if (isDescribed) {
            // A call that was refused, or only checked, has left its buffers here.
            clear();
        }
        isDescribed = true;
        collective = kind;
        rank = context.rank();
        size = context.size();
        hostCount = hosts;
        root = rootRank;
        element = Element.BYTE;
        bytes = 0;
        isEmpty = false;
        inPlace = false;
        overwritesInput = false;
    }

    /** Lets go of the user's objects. */
    public void clear() {
        isDescribed = false;
        send.clear();
        recv.clear();
        operation = Predefined.SUM;
        algorithm = null;
    }

    /** Returns the call's signature. Between two groups it omits the root, for which ranks pass different values. */
    public int signature(boolean isBetweenGroups) {
        return CallSignature.of(collective.ordinal(), operationNumber(), isBetweenGroups ? NO_ROOT : root);
    }

    public int operationNumber() {
        return operation instanceof Predefined known ? known.ordinal() : USER_OPERATION;
    }

    /** Returns the rank {@code distance} above this one, round the ring. The distance is at most the size. */
    public int above(int distance) {
        return rank + distance < size ? rank + distance : rank + distance - size;
    }

    public int below(int distance) {
        return above(size - distance);
    }

    /** Returns the next rank towards the root in a binomial tree. */
    public int treeParent() {
        return below(Integer.lowestOneBit(below(root)));
    }

    /** Returns how many ranks that tree holds from this one down. They are this rank and the next ones above it. */
    public int subtreeSize() {
        int fromRoot = below(root);
        return fromRoot == 0 ? size : Math.min(Integer.lowestOneBit(fromRoot), size - fromRoot);
    }

    /** Tells whether this rank gets a result. */
    public boolean receives() {
        return root == NO_ROOT || root == rank;
    }

    /** Combines one operand of each rank, from {@code skip} bytes in. */
    public void reduceAll(long[] addresses, long skip, Memory out, long outOffset, long byteCount) {
        reducer.reduceAll((ElementOperation) operation, element, addresses, skip, out, outOffset, byteCount);
    }

    public void reduce(
            Memory left, long leftOffset, Memory right, long rightOffset, Memory out, long outOffset, long byteCount) {
        reducer.reduce(operation, element, left, leftOffset, right, rightOffset, out, outOffset, byteCount);
    }
}
