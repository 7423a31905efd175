/**
 * Messages and collectives of Java objects.
 *
 * <p>May use: {@code coll.args}, {@code coll.exec}, {@code coll.hierarchy}, {@code comm}, {@code context},
 * {@code datatype}, {@code errors}, {@code memory}, {@code process}, {@code runtime}.
 */
@NullMarked
package jmpi.internal.objects;

import org.jspecify.annotations.NullMarked;
