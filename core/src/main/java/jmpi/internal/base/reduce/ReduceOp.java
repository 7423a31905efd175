package jmpi.internal.base.reduce;

import java.lang.foreign.MemorySegment;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.Datatype;
import jmpi.internal.base.memory.Element;
import org.jspecify.annotations.Nullable;

/**
 * An {@code MPI_Op}, with the checks of what it applies to.
 *
 * @param onItems null unless the operation takes whole items of derived types
 * @param predefinedOn has a bit for each element that a predefined reduction applies to with no last step, by ordinal
 */
public record ReduceOp(
        ElementOperation operation, String name, @Nullable ItemFunction onItems, int predefinedOn) {
    /** Combines the items in {@code right} into those in {@code left}. */
    public interface ItemFunction {
        void combine(MemorySegment left, MemorySegment right, Datatype type);
    }

    public static ReduceOp of(Predefined operation) {
        int elements = 0;
        for (Element element : Element.values()) {
            elements |= operation.supports(element) && !operation.isOneSidedOnly() && operation != Predefined.AVG
                    ? 1 << element.number
                    : 0;
        }
        return new ReduceOp(operation, operation.name(), null, elements);
    }

    public ReduceOp(ElementOperation operation, String name, @Nullable ItemFunction onItems) {
        this(operation, name, onItems, 0);
    }

    /** Returns the operation if it is predefined and applies to an element, else null. */
    public @Nullable Predefined predefinedFor(Element element) {
        return (predefinedOn & 1 << element.number) == 0 ? null : (Predefined) operation;
    }
    /** Returns the operation, having checked that it applies to both buffers. */
    public Operation on(BufferDescriptor input, BufferDescriptor output) {
        if (input.element != output.element || (onItems != null && input.type.size != output.type.size)) {
            throw new MpiException(
                    MpiException.Reason.TYPE,
                    "a reduction's buffers must have one type, but they are " + input.type + " and " + output.type);
        }
        if (onItems != null && input.type.isDerived) {
            return bind(onItems, input.type);
        }
        if (operation instanceof Predefined known && known.isOneSidedOnly()) {
            throw new MpiException(MpiException.Reason.OPERATION, "op " + this + " is for one-sided calls only");
        }
        checkSupports(input.type);
        return operation;
    }

    /** Returns the operation, having checked that a window's target can apply it to this type. */
    public Predefined oneSidedOn(Datatype type) {
        if (!(operation instanceof Predefined known)) {
            throw new MpiException(
                    MpiException.Reason.OPERATION,
                    "op is " + this + ", but a one-sided call takes only predefined ones");
        }
        checkNotAverage();
        checkSupports(type);
        return known;
    }

    /** For calls that combine two operands, of which one may already stand for many. */
    public void checkNotAverage() {
        if (operation == Predefined.AVG) {
            throw new MpiException(MpiException.Reason.OPERATION, "op " + this + " is for collectives only");
        }
    }

    /** Returns the bits of the int, long or double that leaves any other unchanged, or 0 if there is none. */
    public long identityBits(Element element) {
        boolean isReal = element.isFloatingPoint();
        long most = element == Element.INT ? Integer.MAX_VALUE : Long.MAX_VALUE;
        return !(operation instanceof Predefined known)
                ? 0
                : switch (known) {
                    case PROD, LAND -> isReal ? bitsOf(1, element) : 1;
                    case MIN -> isReal ? bitsOf(Double.POSITIVE_INFINITY, element) : most;
                    case MAX -> isReal ? bitsOf(Double.NEGATIVE_INFINITY, element) : ~most;
                    case BAND -> -1;
                    default -> 0;
                };
    }

    private static long bitsOf(double value, Element element) {
        return element == Element.FLOAT ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
    }

    private void checkSupports(Datatype type) {
        if (type.map.isMixed || !operation.supports(type.element)) {
            throw new MpiException(
                    MpiException.Reason.OPERATION,
                    "op " + this + " does not apply to " + type + (type.map.isMixed ? ", whose elements differ" : "")
                            + "; it takes "
                            + Stream.of(Element.values())
                                    .filter(operation::supports)
                                    .toList());
        }
    }

    private static Operation bind(ItemFunction combiner, Datatype type) {
        if (type.size > 0 && (type.extent() <= 0 || type.map.data.start() < 0)) {
            throw new MpiException(
                    MpiException.Reason.OPERATION,
                    "a segment cannot show " + type
                            + " to a combiner, because its data runs backwards from its origin");
        }
        return new ItemOperation(type.map, (left, right) -> combiner.combine(left, right, type));
    }

    @Override
    public String toString() {
        return "Op." + name;
    }
}
