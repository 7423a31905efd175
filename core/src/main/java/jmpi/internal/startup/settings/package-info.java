/** The {@code JMPI_*} settings, each declared once, and tuning tables. */
@NullMarked
package jmpi.internal.startup.settings;

import org.jspecify.annotations.NullMarked;
