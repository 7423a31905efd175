/** The {@code JMPI_*} settings, each declared once. */
@NullMarked
package jmpi.internal.settings;

import org.jspecify.annotations.NullMarked;
