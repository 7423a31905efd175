/**
 * The {@code JMPI_*} settings, each declared once, and tuning tables.
 *
 * <p>May use: {@code coll}, {@code coll.select}.
 */
@NullMarked
package jmpi.internal.settings;

import org.jspecify.annotations.NullMarked;
