package jmpi.internal.services.executor;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The inputs and results of a {@link LazyMap}, in the form in which they wait for their batch and travel in it. */
final class BatchItems {
    /** @param shared tells the batch which shared values the item needs */
    @SuppressWarnings("ArrayRecordComponent")
    private record Encoded(byte[] bytes, List<SharedHandle<Object>> shared) implements Serializable {}

    private BatchItems() {}

    /** Returns an item as it is now, since the program may reuse the object for the next. */
    static @Nullable Object snapshot(@Nullable Object item) throws IOException {
        if (item == null || item instanceof String || isBox(item.getClass())) {
            return item;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        List<SharedHandle<Object>> shared =
                TaskCodec.encode(item, bytes).stream().map(SharedHandle::new).toList();
        return new Encoded(bytes.toByteArray(), shared);
    }

    /** Undoes {@link #snapshot}. The copies are null on the manager. */
    static @Nullable Object restore(@Nullable Object item, @Nullable SharedValues copies) throws IOException {
        return item instanceof Encoded encoded
                ? TaskCodec.decode(new ByteArrayInputStream(encoded.bytes), copies)
                : item;
    }

    /** Java serialisation takes as long for a boxed number as for any object, but copies an array in bulk. */
    static Object pack(@Nullable Object[] items) {
        Class<?> box = items.length > 0 && items[0] instanceof Object first ? first.getClass() : Object.class;
        for (Object item : items) {
            if (!box.isInstance(item)) {
                return items;
            }
        }
        if (!isBox(box)) {
            return items;
        }
        Object packed = Array.newInstance(MethodType.methodType(box).unwrap().returnType(), items.length);
        for (int i = 0; i < items.length; i++) {
            Array.set(packed, i, items[i]);
        }
        return packed;
    }

    static @Nullable Object[] unpack(Object packed) {
        if (packed instanceof Object[] items) {
            return items;
        }
        @Nullable Object[] items = new Object[Array.getLength(packed)];
        for (int i = 0; i < items.length; i++) {
            items[i] = Array.get(packed, i);
        }
        return items;
    }

    private static boolean isBox(Class<?> type) {
        return type == Long.class
                || type == Integer.class
                || type == Double.class
                || type == Float.class
                || type == Boolean.class;
    }
}
