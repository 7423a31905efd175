/**
 * Communicators: their point-to-point calls, collectives and requests, and how they are made, with topologies and
 * attributes.
 */
@NullMarked
package jmpi.internal.comm;

import org.jspecify.annotations.NullMarked;
