package jmpi.internal.services.records;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a record, or a data class of Kotlin's, is taken apart and made again. */
public record RecordShape(Class<?> type, List<String> names, List<Method> accessors, Constructor<?> constructor) {
    private static final ClassValue<Optional<RecordShape>> BY_CLASS = new ClassValue<>() {
        @Override
        protected Optional<RecordShape> computeValue(Class<?> type) {
            try {
                return type.isRecord()
                        ? Optional.of(ofRecord(type))
                        : isKotlin(type) ? ofDataClass(type) : Optional.empty();
            } catch (NoSuchMethodException e) {
                return Optional.empty();
            }
        }
    };

    public static @Nullable RecordShape of(Class<?> type) {
        return BY_CLASS.get(type).orElse(null);
    }

    static boolean isKotlin(Class<?> type) {
        return Stream.of(type.getDeclaredAnnotations())
                .anyMatch(each -> each.annotationType().getName().equals("kotlin.Metadata"));
    }

    /** Tells whether its module lets jmpi call the accessors and the constructor. */
    public boolean isAccessible() {
        return constructor.trySetAccessible() && accessors.stream().allMatch(Method::trySetAccessible);
    }

    public @Nullable Object[] componentsOf(Object instance) throws ReflectiveOperationException {
        @Nullable Object[] components = new Object[accessors.size()];
        for (int i = 0; i < components.length; i++) {
            components[i] = accessors.get(i).invoke(instance);
        }
        return components;
    }

    private static RecordShape ofRecord(Class<?> type) throws NoSuchMethodException {
        List<RecordComponent> components = List.of(type.getRecordComponents());
        return of(
                type,
                components.stream().map(RecordComponent::getName).toList(),
                components.stream().map(RecordComponent::getAccessor).toList());
    }

    /** The constructor would lose a mutable property that is declared outside it, or inherited. */
    private static Optional<RecordShape> ofDataClass(Class<?> type) throws NoSuchMethodException {
        List<Method> accessors = new ArrayList<>();
        for (long left = Stream.of(type.getDeclaredMethods())
                        .filter(each -> each.getName().matches("component\\d+") && !each.isBridge())
                        .count();
                left > 0;
                left--) {
            accessors.add(type.getDeclaredMethod("component" + (accessors.size() + 1)));
        }
        List<Field> fields = Stream.<Class<?>>iterate(type, each -> each != null, Class::getSuperclass)
                .flatMap(each -> Stream.of(each.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .toList();
        if (accessors.isEmpty()
                || fields.size() < accessors.size()
                || !fields.stream().skip(accessors.size()).allMatch(field -> Modifier.isFinal(field.getModifiers()))) {
            return Optional.empty();
        }
        return Optional.of(of(
                type,
                fields.stream().limit(accessors.size()).map(Field::getName).toList(),
                accessors));
    }

    private static RecordShape of(Class<?> type, List<String> names, List<Method> accessors)
            throws NoSuchMethodException {
        RecordShape shape = new RecordShape(
                type,
                names,
                accessors,
                type.getDeclaredConstructor(
                        accessors.stream().map(Method::getReturnType).toArray(Class<?>[]::new)));
        var _ = shape.isAccessible();
        return shape;
    }
}
