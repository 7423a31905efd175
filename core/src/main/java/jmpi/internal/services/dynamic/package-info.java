/** Dynamic processes: spawning, ports and published names. */
@NullMarked
package jmpi.internal.services.dynamic;

import org.jspecify.annotations.NullMarked;
