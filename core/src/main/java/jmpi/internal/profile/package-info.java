/**
 * Records where one rank's time goes, in bounded memory.
 *
 * <p>May use: {@code process}.
 */
@NullMarked
package jmpi.internal.profile;

import org.jspecify.annotations.NullMarked;
