/** The process table, groups of its entries, and the numbers that stand in place of a rank. */
@NullMarked
package jmpi.internal.base.process;

import org.jspecify.annotations.NullMarked;
