/** The rank's side of PMI-1.1, the line protocol by which launchers and ranks talk. */
@NullMarked
package jmpi.internal.pmi;

import org.jspecify.annotations.NullMarked;
