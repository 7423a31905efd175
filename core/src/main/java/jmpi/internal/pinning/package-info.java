/** Decides what is registered with the network device, within a budget. */
@NullMarked
package jmpi.internal.pinning;

import org.jspecify.annotations.NullMarked;
