package jmpi.internal.base.reduce;

/** An associative function. It need not commute. */
public sealed interface Operation permits ElementOperation, ItemOperation {}
