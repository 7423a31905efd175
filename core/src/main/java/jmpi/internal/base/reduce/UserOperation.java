package jmpi.internal.base.reduce;

import java.lang.foreign.MemorySegment;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Element;

/** A user's function, in one of the forms that {@code Op} takes. */
public sealed interface UserOperation extends ElementOperation {
    /** Combines one integer type, which must hold the function's results. */
    record OnIntegers(Element only, LongBinaryOperator function) implements UserOperation {
        @Override
        public boolean supports(Element element) {
            return element == only;
        }

        @Override
        public void combine(Element element, long left, long right, int count) {
            for (long at = 0; at < (long) count * only.bytes; at += only.bytes) {
                long result =
                        function.applyAsLong(Scalars.getInteger(only, left + at), Scalars.getInteger(only, right + at));
                Scalars.putInteger(only, left + at, result);
            }
        }
    }

    /** Combines doubles. */
    record OnDoubles(DoubleBinaryOperator function) implements UserOperation {
        @Override
        public boolean supports(Element element) {
            return element == Element.DOUBLE;
        }

        @Override
        public void combine(Element element, long left, long right, int count) {
            for (long at = 0; at < (long) count * Double.BYTES; at += Double.BYTES) {
                double result = function.applyAsDouble(
                        Scalars.getReal(element, left + at), Scalars.getReal(element, right + at));
                Scalars.putReal(element, left + at, result);
            }
        }
    }

    /** Combines runs of any type. They lie in the reducer's own memory, so a view that escapes harms nothing. */
    record OnSegments(Function function) implements UserOperation {
        /** Combines {@code right} into {@code left}. */
        public interface Function {
            void combine(MemorySegment left, MemorySegment right, Element element);
        }

        @Override
        public boolean supports(Element element) {
            return true;
        }

        @Override
        public void combine(Element element, long left, long right, int count) {
            long bytes = (long) count * element.bytes;
            function.combine(
                    RawMemory.ALL.asSlice(left, bytes),
                    RawMemory.ALL.asSlice(right, bytes).asReadOnly(),
                    element);
        }
    }
}
