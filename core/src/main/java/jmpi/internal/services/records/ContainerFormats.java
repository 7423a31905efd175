package jmpi.internal.services.records;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.AbstractMap;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedSet;
import java.util.Spliterator;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Arrays, collections and optionals. Lists, sets and maps arrive as mutable ones in the sender's order. */
final class ContainerFormats {
    private ContainerFormats() {}

    /** An array of numbers, which is copied in bulk. */
    record OfNumbers(ValueLayout layout) implements Format {
        static OfNumbers of(Class<?> number) {
            return new OfNumbers(Stream.<ValueLayout>of(
                            ValueLayout.JAVA_BYTE,
                            ValueLayout.JAVA_SHORT,
                            ValueLayout.JAVA_CHAR,
                            ValueLayout.JAVA_INT,
                            ValueLayout.JAVA_LONG,
                            ValueLayout.JAVA_FLOAT,
                            ValueLayout.JAVA_DOUBLE)
                    .filter(each -> each.carrier() == number)
                    .findFirst()
                    .orElseThrow()
                    .withByteAlignment(1)
                    .withOrder(ByteOrder.LITTLE_ENDIAN));
        }

        @Override
        public void write(Object array, Output out) throws IOException {
            int length = Array.getLength(array);
            int width = (int) layout.byteSize();
            out.unsigned(length);
            for (int done = 0; done < length; ) {
                ByteBuffer room = out.room(width);
                int count = Math.min(length - done, room.remaining() / width);
                MemorySegment.copy(array, done, MemorySegment.ofBuffer(room), layout, 0, count);
                room.position(room.position() + count * width);
                done += count;
            }
        }

        @Override
        public Object read(Input in) throws IOException {
            int length = in.below(Integer.MAX_VALUE);
            int width = (int) layout.byteSize();
            Object array = Array.newInstance(layout.carrier(), in.initialCapacity(length, width));
            for (int done = 0; done < length; ) {
                array = withRoomAt(done, array, length);
                ByteBuffer bytes = in.atLeast(width);
                int count = Math.min(Array.getLength(array) - done, bytes.remaining() / width);
                MemorySegment.copy(MemorySegment.ofBuffer(bytes), layout, 0, array, done, count);
                bytes.position(bytes.position() + count * width);
                done += count;
            }
            return array;
        }
    }

    /** An array of references, or of booleans. */
    record OfArray(Class<?> itemClass, Format item) implements Format {
        @Override
        public void write(Object array, Output out) throws IOException {
            int length = Array.getLength(array);
            out.unsigned(length);
            for (int i = 0; i < length; i++) {
                Format.Reference.write(
                        item, array instanceof Object[] references ? references[i] : Array.get(array, i), out);
            }
        }

        @Override
        public Object read(Input in) throws IOException {
            int length = in.below(Integer.MAX_VALUE);
            Object array = Array.newInstance(itemClass, in.initialCapacity(length, 1));
            for (int i = 0; i < length; i++) {
                array = withRoomAt(i, array, length);
                Object next = Format.Reference.read(item, in);
                if (next != null && array instanceof Object[] references) {
                    references[i] = next;
                } else if (next != null) {
                    Array.set(array, i, next);
                }
            }
            return array;
        }
    }

    record OfCollection(IntFunction<Collection<@Nullable Object>> maker, Format item) implements Format {
        @Override
        public void write(Object value, Output out) throws IOException {
            checkNoComparator(value, (Collection<?>) value);
            Object[] items = ((Collection<?>) value).toArray();
            out.unsigned(items.length);
            for (Object each : items) {
                Format.Reference.write(item, each, out);
            }
        }

        @Override
        public Object read(Input in) throws IOException {
            int size = in.below(Integer.MAX_VALUE);
            Collection<@Nullable Object> items = maker.apply(in.initialCapacity(size, 1));
            for (int i = 0; i < size; i++) {
                items.add(Format.Reference.read(item, in));
            }
            checkNoneMerged(size, items.size());
            return items;
        }
    }

    record OfMap(IntFunction<Map<@Nullable Object, @Nullable Object>> maker, Format key, Format value)
            implements Format {
        @Override
        public void write(Object map, Output out) throws IOException {
            checkNoComparator(map, ((Map<?, ?>) map).keySet());
            List<Map.Entry<?, ?>> entries = List.copyOf(((Map<?, ?>) map).entrySet());
            out.unsigned(entries.size());
            for (Map.Entry<?, ?> entry : entries) {
                Format.Reference.write(key, entry.getKey(), out);
                Format.Reference.write(value, entry.getValue(), out);
            }
        }

        @Override
        public Object read(Input in) throws IOException {
            int size = in.below(Integer.MAX_VALUE);
            Map<@Nullable Object, @Nullable Object> map = maker.apply(in.initialCapacity(size, 2));
            for (int i = 0; i < size; i++) {
                map.put(Format.Reference.read(key, in), Format.Reference.read(value, in));
            }
            checkNoneMerged(size, map.size());
            return map;
        }
    }

    record OfEntry(Format key, Format value) implements Format {
        @Override
        public void write(Object entry, Output out) throws IOException {
            Format.Reference.write(key, ((Map.Entry<?, ?>) entry).getKey(), out);
            Format.Reference.write(value, ((Map.Entry<?, ?>) entry).getValue(), out);
        }

        @Override
        public Object read(Input in) throws IOException {
            return new AbstractMap.SimpleEntry<>(Format.Reference.read(key, in), Format.Reference.read(value, in));
        }
    }

    record OfOptional(Format item) implements Format {
        @Override
        public void write(Object value, Output out) throws IOException {
            Format.Reference.write(item, ((Optional<?>) value).orElse(null), out);
        }

        @Override
        public Object read(Input in) throws IOException {
            return Optional.ofNullable(Format.Reference.read(item, in));
        }
    }

    /** Without its comparator, the copy would order and find items differently. */
    private static void checkNoComparator(Object container, Collection<?> keys) throws IOException {
        Comparator<?> comparator = switch (keys) {
            case SortedSet<?> sorted -> sorted.comparator();
            case PriorityQueue<?> queue -> queue.comparator();
            case PriorityBlockingQueue<?> queue -> queue.comparator();
            // An unmodifiable or synchronised view shows it only so.
            case Set<?> set
            when set.spliterator().hasCharacteristics(Spliterator.SORTED) ->
                set.spliterator().getComparator();
            default -> null;
        };
        if (comparator != null) {
            throw new IOException("a " + container.getClass().getName()
                    + " has a comparator, which cannot travel; send a copy such as a List, LinkedHashSet or"
                    + " LinkedHashMap, which keeps the order, or use Codec.serialization");
        }
    }

    private static void checkNoneMerged(int sent, int kept) throws IOException {
        if (kept != sent) {
            throw new IOException("a set or map of " + sent + " items has only " + kept
                    + " that differ by equals, as an IdentityHashMap may; send a list instead");
        }
    }

    @SuppressWarnings("SuspiciousSystemArraycopy")
    private static Object withRoomAt(int index, Object array, int finalLength) {
        if (index < Array.getLength(array)) {
            return array;
        }
        Object longer = Array.newInstance(array.getClass().componentType(), (int) Math.min(finalLength, 2L * index));
        System.arraycopy(array, 0, longer, 0, index);
        return longer;
    }
}
