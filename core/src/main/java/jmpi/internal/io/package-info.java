/**
 * MPI-IO: views, two-phase collective access, file pointers, checkpoints and text files. Start at
 * {@link jmpi.internal.io.FileImpl}.
 *
 * <p>May use: {@code coll}, {@code coll.args}, {@code comm}, {@code context}, {@code datatype}, {@code errors},
 * {@code fault}, {@code memory}, {@code operation}, {@code p2p}, {@code pmi}, {@code process}, {@code progress},
 * {@code reduce}, {@code rma}, {@code runtime}, {@code spi}, {@code transport}.
 */
@NullMarked
package jmpi.internal.io;

import org.jspecify.annotations.NullMarked;
