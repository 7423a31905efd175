/**
 * The process table, groups of its entries, and the numbers that stand in place of a rank.
 *
 * <p>May use: {@code errors}.
 */
@NullMarked
package jmpi.internal.process;

import org.jspecify.annotations.NullMarked;
