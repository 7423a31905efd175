package jmpi.grid.layout;

import java.util.List;
import java.util.stream.IntStream;
import jmpi.Buf;
import jmpi.MpiException;
import jmpi.Type;

/** How one rank's cells and ghosts lie in its array: in C order, with each cell's numbers together. */
public final class Tile {
    /** The longest array that every JVM allows. */
    public static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    public final Box owned;

    /** The owned cells and their ghosts. A rank that owns no cell has no ghosts. */
    public final Box held;

    /** How many of the array's elements a cell has. */
    public final int cellLength;

    public final int[] strides;
    public final int length;

    public Tile(Box owned, List<Axis> axes, int cellLength) {
        this.owned = owned;
        this.cellLength = cellLength;
        boolean isEmpty = owned.isEmpty();
        this.held = new Box(owned.starts().clone(), owned.ends().clone());
        this.strides = new int[axes.size()];
        long elements = isEmpty ? 0 : cellLength;
        for (int axis = axes.size() - 1; axis >= 0; axis--) {
            held.starts()[axis] -= isEmpty ? 0 : axes.get(axis).ghosts;
            held.ends()[axis] += isEmpty ? 0 : axes.get(axis).ghosts;
            strides[axis] = (int) elements;
            if (elements > 0 && held.count(axis) > MAX_LENGTH / elements) {
                throw new MpiException(
                        MpiException.Reason.COUNT,
                        "this rank's cells, " + owned + ", and their ghosts do not fit one Java array; use more ranks");
            }
            elements *= held.count(axis);
        }
        this.length = (int) elements;
    }

    /** Returns where a cell starts in the array. It must be held. */
    public int positionOf(long[] index) {
        int position = 0;
        for (int axis = 0; axis < strides.length; axis++) {
            position += (int) (index[axis] - held.starts()[axis]) * strides[axis];
        }
        return position;
    }

    /**
     * Views a box of the array as one message.
     *
     * @param order the axes from the slowest to the fastest, where the number of axes stands for a cell's components
     * @param component the type of a component, which may be several of the array's elements
     */
    public Buf view(Buf array, Box box, Type component, int... order) {
        if (box.isEmpty()) {
            return array.as(component, 0, 0);
        }
        long elementBytes = array.type().byteSize();
        Type type = component;
        for (int i = order.length - 1; i >= 0; i--) {
            type = order[i] == strides.length
                    ? type.hvector(cellLength * elementBytes / component.byteSize(), 1, component.byteSize())
                    : type.hvector(box.count(order[i]), 1, strides[order[i]] * elementBytes);
        }
        return array.as(type.commit(), positionOf(box.starts()), 1);
    }

    /** Returns the order in which the array itself holds the axes and the components. */
    public int[] ownOrder() {
        return IntStream.rangeClosed(0, strides.length).toArray();
    }
}
