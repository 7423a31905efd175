package jmpi.internal.services.rma;

import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.base.reduce.Scalars;
import org.jspecify.annotations.Nullable;

/**
 * What an atomic access does to each element.
 *
 * @param operation null for compare-and-swap, whose operand is the new element followed by the expected one
 */
public record AtomicUpdate(@Nullable Predefined operation, Element element) {
    long operandBytes(long targetBytes) {
        return operation == null ? 2 * targetBytes : operation == Predefined.NO_OP ? 0 : targetBytes;
    }

    /** Updates elements that nobody else can touch. */
    void apply(long elements, long operand, int bytes) {
        if (operation != null) {
            operation.combine(element, elements, operand, (int) element.countIn(bytes));
        } else if (Scalars.getInteger(element, elements) == Scalars.getInteger(element, operand + bytes)) {
            RawMemory.copy(operand, elements, bytes);
        }
    }
}
