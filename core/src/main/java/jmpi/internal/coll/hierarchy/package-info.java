/** Teams, and the algorithms that run a collective in stages: within and between hosts, or between two groups. */
@NullMarked
package jmpi.internal.coll.hierarchy;

import org.jspecify.annotations.NullMarked;
