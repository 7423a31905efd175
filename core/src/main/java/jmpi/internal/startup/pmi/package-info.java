/** The rank's side of PMI-1.1 and PMIx, by which it finds its job and can end it. */
@NullMarked
package jmpi.internal.startup.pmi;

import org.jspecify.annotations.NullMarked;
