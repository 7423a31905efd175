/**
 * Encodes records and collections by their declared types. Start at {@link jmpi.internal.records.RecordCodec}.
 *
 * <p>May use: {@code objects}.
 */
@NullMarked
package jmpi.internal.records;

import org.jspecify.annotations.NullMarked;
