/** What describes one collective call. The packages below it check, choose and run it. */
@NullMarked
package jmpi.internal.coll;

import org.jspecify.annotations.NullMarked;
