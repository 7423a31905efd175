/**
 * Communicators: their point-to-point calls, collectives and requests, and how they are made, with topologies and
 * attributes.
 *
 * <p>May use: {@code coll}, {@code coll.algorithm}, {@code coll.args}, {@code coll.exec}, {@code coll.hierarchy},
 * {@code coll.shm}, {@code context}, {@code datatype}, {@code diagnosis}, {@code errors}, {@code fault},
 * {@code memory}, {@code operation}, {@code p2p}, {@code pmi}, {@code process}, {@code profile}, {@code progress},
 * {@code reduce}, {@code runtime}, {@code settings}, {@code spi}, {@code transport}.
 */
@NullMarked
package jmpi.internal.comm;

import org.jspecify.annotations.NullMarked;
