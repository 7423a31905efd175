/** The registration cache: it decides what is registered with the network device, within a budget. */
@NullMarked
package jmpi.internal.transport.registration;

import org.jspecify.annotations.NullMarked;
