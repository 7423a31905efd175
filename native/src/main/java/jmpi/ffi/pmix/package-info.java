/** The binding of PMIx, which is loaded only under a launcher that serves it. */
@NullMarked
package jmpi.ffi.pmix;

import org.jspecify.annotations.NullMarked;
