/**
 * Jobs whose ranks are threads of this JVM: it starts them, ends them at the first failure, and finds their deadlocks.
 */
@NullMarked
package jmpi.internal.services.threadjob;

import org.jspecify.annotations.NullMarked;
