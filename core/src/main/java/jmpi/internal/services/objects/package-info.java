/** Messages and collectives of Java objects. */
@NullMarked
package jmpi.internal.services.objects;

import org.jspecify.annotations.NullMarked;
