package jmpi;

import java.lang.reflect.ParameterizedType;
import jmpi.internal.services.records.RecordCodec;

/**
 * Names a type that has type arguments, which a {@code Class} cannot: {@code new GenericType<List<Point>>() {}}.
 *
 * @param <T> the type
 */
public abstract class GenericType<T> {
    private static final ClassValue<RecordCodec<?>> CODECS = new ClassValue<>() {
        @Override
        protected RecordCodec<?> computeValue(Class<?> subclass) {
            return new RecordCodec<>(typeOf(subclass));
        }
    };

    /** Makes an instance of an anonymous subclass, which gives the type argument. */
    protected GenericType() {}

    @SuppressWarnings("unchecked")
    final RecordCodec<T> codec() {
        return (RecordCodec<T>) CODECS.get(getClass());
    }

    final java.lang.reflect.Type type() {
        return typeOf(getClass());
    }

    @Override
    public String toString() {
        return type().getTypeName();
    }

    private static java.lang.reflect.Type typeOf(Class<?> subclass) {
        if (subclass.getGenericSuperclass() instanceof ParameterizedType self
                && self.getRawType() == GenericType.class) {
            return self.getActualTypeArguments()[0];
        }
        throw new MpiException(
                MpiException.Reason.CODEC,
                "a GenericType needs its type argument, as in new GenericType<List<String>>() {}");
    }
}
