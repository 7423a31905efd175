/** Schedules: the sends, receives, copies and reductions that an algorithm plans for one rank. */
@NullMarked
package jmpi.internal.coll.schedule;

import org.jspecify.annotations.NullMarked;
