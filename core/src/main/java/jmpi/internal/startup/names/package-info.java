/** The directory of published port names, which ranks and the launcher use. */
@NullMarked
package jmpi.internal.startup.names;

import org.jspecify.annotations.NullMarked;
