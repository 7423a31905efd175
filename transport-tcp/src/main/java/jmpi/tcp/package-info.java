/** Carries packets between hosts over one authenticated TCP connection for each pair of ranks that talk. */
@NullMarked
package jmpi.tcp;

import org.jspecify.annotations.NullMarked;
