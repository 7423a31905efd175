/** What is started and later completes, and the queues of what its completion sets off. */
@NullMarked
package jmpi.internal.engine.operation;

import org.jspecify.annotations.NullMarked;
