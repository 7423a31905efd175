/**
 * One rank's runtime from start to close, and the guard that every call passes.
 *
 * <p>May use: {@code coll.exec}, {@code coll.hierarchy}, {@code coll.select}, {@code context}, {@code datatype},
 * {@code diagnosis}, {@code errors}, {@code fault}, {@code join}, {@code memory}, {@code operation}, {@code p2p},
 * {@code pmi}, {@code process}, {@code profile}, {@code progress}, {@code reduce}, {@code settings}, {@code spi},
 * {@code startup}, {@code stats}, {@code transport}.
 */
@NullMarked
package jmpi.internal.runtime;

import org.jspecify.annotations.NullMarked;
