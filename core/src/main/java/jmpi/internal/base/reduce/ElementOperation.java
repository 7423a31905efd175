package jmpi.internal.base.reduce;

import jmpi.internal.base.memory.Element;

/** An operation on single elements, whose operands may thus be cut anywhere between two. */
public sealed interface ElementOperation extends Operation permits Predefined, UserOperation {
    boolean supports(Element element);

    /**
     * Replaces each of {@code count} elements at address {@code left} by itself combined with its twin at
     * {@code right}.
     */
    void combine(Element element, long left, long right, int count);
}
