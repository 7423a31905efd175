/**
 * The directory of published port names, which ranks and the launcher use.
 *
 * <p>May use: {@code settings}.
 */
@NullMarked
package jmpi.internal.names;

import org.jspecify.annotations.NullMarked;
