/**
 * Encodes records and collections by their declared types. Start at {@link jmpi.internal.services.records.RecordCodec}.
 */
@NullMarked
package jmpi.internal.services.records;

import org.jspecify.annotations.NullMarked;
