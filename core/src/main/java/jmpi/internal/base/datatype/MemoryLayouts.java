package jmpi.internal.base.datatype;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.PaddingLayout;
import java.lang.foreign.SequenceLayout;
import java.lang.foreign.StructLayout;
import java.lang.foreign.UnionLayout;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import jmpi.MpiException;
import jmpi.internal.base.memory.Element;

/** Translates between the JDK's memory layouts and jmpi's types. */
public final class MemoryLayouts {
    private static final TypeMap BYTES = TypeMap.of(Element.BYTE);

    private MemoryLayouts() {}

    /** Returns a map of the layout's values, whose extent is the layout's size. A union counts as bytes. */
    public static TypeMap mapOf(MemoryLayout layout) {
        TypeMap map = switch (layout) {
            case ValueLayout value -> TypeMap.of(elementOf(value));
            case SequenceLayout array ->
                mapOf(array.elementLayout())
                        .repeated(0, array.elementCount(), array.elementLayout().byteSize());
            case StructLayout struct -> membersOf(struct);
            case UnionLayout _ -> BYTES.repeated(0, layout.byteSize(), 1);
            case PaddingLayout _ -> BYTES.repeated(0, 0, 1);
        };
        return map.resized(0, layout.byteSize());
    }

    public static MemoryLayout layoutOf(Element element) {
        if (element.isComplex()) {
            ValueLayout part = valueOf(element.value());
            return MemoryLayout.structLayout(part.withName("real"), part.withName("imaginary"));
        } else if (!element.isPair()) {
            return valueOf(element.value());
        }
        List<MemoryLayout> members = new ArrayList<>();
        for (MemoryLayout member : List.of(
                valueOf(element.value()).withName("value"),
                valueOf(element.index()).withName("index"))) {
            members.add(member);
            if (member.byteSize() < element.bytes / 2) {
                members.add(MemoryLayout.paddingLayout(element.bytes / 2 - member.byteSize()));
            }
        }
        return MemoryLayout.structLayout(members.toArray(new MemoryLayout[0]));
    }

    public static ValueLayout valueOf(Element primitive) {
        return switch (primitive) {
            case BYTE -> ValueLayout.JAVA_BYTE;
            case BOOLEAN -> ValueLayout.JAVA_BOOLEAN;
            case CHAR -> ValueLayout.JAVA_CHAR;
            case SHORT -> ValueLayout.JAVA_SHORT;
            case INT -> ValueLayout.JAVA_INT;
            case LONG -> ValueLayout.JAVA_LONG;
            case FLOAT -> ValueLayout.JAVA_FLOAT;
            case DOUBLE -> ValueLayout.JAVA_DOUBLE;
            default -> throw new AssertionError(primitive);
        };
    }

    private static TypeMap membersOf(StructLayout struct) {
        List<TypeMap> members = new ArrayList<>();
        long offset = 0;
        for (MemoryLayout member : struct.memberLayouts()) {
            members.add(mapOf(member).repeated(offset, 1, 0));
            offset += member.byteSize();
        }
        return TypeMap.sequence(members, BYTES);
    }

    private static Element elementOf(ValueLayout value) {
        if (value.byteSize() > 1 && !value.order().equals(ByteOrder.nativeOrder())) {
            throw new MpiException(MpiException.Reason.TYPE, "the layout's " + value + " is not in native byte order");
        }
        for (int ordinal = 0; ordinal <= Element.DOUBLE.ordinal(); ordinal++) {
            if (valueOf(Element.ofOrdinal(ordinal)).carrier() == value.carrier()) {
                return Element.ofOrdinal(ordinal);
            }
        }
        throw new MpiException(
                MpiException.Reason.TYPE, "the layout's " + value + " is an address, which no other rank could use");
    }
}
