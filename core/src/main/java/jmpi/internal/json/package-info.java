/** Writes JSON, for the profile and the tools. */
@NullMarked
package jmpi.internal.json;

import org.jspecify.annotations.NullMarked;
