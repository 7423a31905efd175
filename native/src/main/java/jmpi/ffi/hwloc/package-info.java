/**
 * The binding to hwloc 2. Only the launcher uses it, so programs need no JNA.
 *
 * <p>It uses nothing of jmpi outside this module.
 */
@NullMarked
package jmpi.ffi.hwloc;

import org.jspecify.annotations.NullMarked;
