/** Tells users what a rank is doing, when its job stalls. */
@NullMarked
package jmpi.internal.startup.diagnosis;

import org.jspecify.annotations.NullMarked;
