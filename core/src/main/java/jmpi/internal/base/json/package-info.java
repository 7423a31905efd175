/** Writes JSON, for the profile and the tools. */
@NullMarked
package jmpi.internal.base.json;

import org.jspecify.annotations.NullMarked;
