/**
 * The binding of PMIx, which is loaded only under a launcher that serves it.
 *
 * <p>It uses nothing of jmpi outside this module.
 */
@NullMarked
package jmpi.ffi.pmix;

import org.jspecify.annotations.NullMarked;
