/** Fault tolerance: the news of deaths, what they and revocations mean for each communicator, and agreement. */
@NullMarked
package jmpi.internal.engine.fault;

import org.jspecify.annotations.NullMarked;
