/** Records where one rank's time goes, in bounded memory. */
@NullMarked
package jmpi.internal.engine.profile;

import org.jspecify.annotations.NullMarked;
