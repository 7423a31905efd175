/**
 * What describes one collective call. The packages below it check, choose and run it.
 *
 * <p>May use: {@code context}, {@code memory}, {@code reduce}.
 */
@NullMarked
package jmpi.internal.coll;

import org.jspecify.annotations.NullMarked;
