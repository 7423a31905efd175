/** Datatypes, and the descriptors that give the runtime a buffer, a count and a type. */
@NullMarked
package jmpi.internal.base.datatype;

import org.jspecify.annotations.NullMarked;
