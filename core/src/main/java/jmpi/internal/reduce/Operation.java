package jmpi.internal.reduce;

import jmpi.internal.memory.Element;

/** An associative function on elements. It need not commute. */
public interface Operation {
    boolean supports(Element element);

    /**
     * Replaces each of {@code count} elements at address {@code left} by itself combined with its twin at
     * {@code right}.
     */
    void combine(Element element, long left, long right, int count);
}
