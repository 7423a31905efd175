package jmpi.internal.services.records;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.internal.services.objects.ObjectCodec;

/** Works out the {@link Format} of a declared type, and describes its structure on the way. */
final class Formats {
    /** A record whose type arguments grow with each level has no end. */
    private static final int MAX_DEPTH = 100;

    /** A class with its type arguments. An array's one argument is its item's type. */
    private record Resolved(Class<?> raw, List<Resolved> arguments) {}

    private record OfEnum(List<?> constants) implements Format {
        @Override
        @SuppressWarnings("EnumOrdinal")
        public void write(Object value, Output out) throws IOException {
            out.unsigned(((Enum<?>) value).ordinal());
        }

        @Override
        public Object read(Input in) throws IOException {
            return constants.get(in.below(constants.size()));
        }
    }

    private record OfSealed(List<Class<?>> permitted, List<Format> formats) implements Format {
        @Override
        public void write(Object value, Output out) throws IOException {
            int index = 0;
            while (index < permitted.size() - 1 && !permitted.get(index).isInstance(value)) {
                index++;
            }
            out.unsigned(index);
            formats.get(index).write(value, out);
        }

        @Override
        public Object read(Input in) throws IOException {
            return formats.get(in.below(formats.size())).read(in);
        }
    }

    /** A type that has a codec of the user's, whose bytes follow their count. */
    private record OfCodec(ObjectCodec<Object> codec) implements Format {
        private static final Format BYTES = ContainerFormats.OfNumbers.of(byte.class);

        @Override
        public void write(Object value, Output out) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            codec.encode(value, bytes);
            BYTES.write(bytes.toByteArray(), out);
        }

        @Override
        public Object read(Input in) throws IOException {
            return codec.decode(new ByteArrayInputStream((byte[]) BYTES.read(in)));
        }
    }

    /** Equal for two types exactly if each can read what the other writes. */
    final StringBuilder structure = new StringBuilder();

    private final Map<Resolved, Format> records = new HashMap<>();
    private final ArrayDeque<String> path = new ArrayDeque<>();

    private final Map<Class<?>, ObjectCodec<?>> codecs;

    Formats(Map<Class<?>, ObjectCodec<?>> codecs) {
        this.codecs = codecs;
    }

    Format of(Type type) {
        path.add(type.getTypeName());
        return of(resolve(type, Map.of()));
    }

    @SuppressWarnings("unchecked")
    private Format of(Resolved type) {
        Class<?> raw = type.raw;
        if (codecs.get(raw) instanceof ObjectCodec<?> codec) {
            structure.append("own ").append(raw.getSimpleName()).append(' ');
            return new OfCodec((ObjectCodec<Object>) codec);
        }
        if (ScalarFormat.of(raw).orElse(null) instanceof ScalarFormat scalar) {
            structure.append(scalar).append(' ');
            return scalar;
        }
        structure.append(raw.isArray() ? "array" : raw.getSimpleName()).append(' ');
        if (raw.isArray()) {
            Class<?> item = raw.componentType();
            structure.append(item.isPrimitive() ? item : "");
            return item.isPrimitive() && item != boolean.class
                    ? ContainerFormats.OfNumbers.of(item)
                    : new ContainerFormats.OfArray(item, argument(type, 0));
        } else if (raw.isEnum()) {
            Stream.of(raw.getEnumConstants())
                    .forEach(constant ->
                            structure.append(((Enum<?>) constant).name()).append(' '));
            return new OfEnum(List.of(raw.getEnumConstants()));
        } else if (RecordShape.of(raw) instanceof RecordShape shape) {
            return records.containsKey(type) ? records.get(type) : ofRecord(type, shape);
        } else if (raw.isSealed() && raw.isInterface()) {
            List<Class<?>> permitted = Stream.of(raw.getPermittedSubclasses())
                    .sorted(Comparator.comparing(Class::getName))
                    .toList();
            return new OfSealed(
                    permitted,
                    permitted.stream().map(each -> of(subtypeOf(type, each))).toList());
        }
        return ofContainer(type);
    }

    private Format ofContainer(Resolved type) {
        Class<?> raw = type.raw;
        if (raw == Optional.class) {
            return new ContainerFormats.OfOptional(argument(type, 0));
        } else if (Map.class.isAssignableFrom(raw) && raw.isAssignableFrom(LinkedHashMap.class)) {
            return new ContainerFormats.OfMap(LinkedHashMap::newLinkedHashMap, argument(type, 0), argument(type, 1));
        } else if (Collection.class.isAssignableFrom(raw) && raw.isAssignableFrom(ArrayList.class)) {
            return new ContainerFormats.OfCollection(ArrayList::new, argument(type, 0));
        } else if (Set.class.isAssignableFrom(raw) && raw.isAssignableFrom(LinkedHashSet.class)) {
            return new ContainerFormats.OfCollection(LinkedHashSet::newLinkedHashSet, argument(type, 0));
        } else if (Map.class.isAssignableFrom(raw) && raw.isAssignableFrom(TreeMap.class)) {
            return new ContainerFormats.OfMap(_ -> new TreeMap<>(), argument(type, 0), argument(type, 1));
        } else if (Set.class.isAssignableFrom(raw) && raw.isAssignableFrom(TreeSet.class)) {
            return new ContainerFormats.OfCollection(_ -> new TreeSet<>(), argument(type, 0));
        } else if (raw == Map.Entry.class) {
            return new ContainerFormats.OfEntry(argument(type, 0), argument(type, 1));
        } else if (ValueFormats.of(raw) instanceof Format format) {
            return format;
        }
        throw refusal(raw.getName()
                + (RecordShape.isKotlin(raw)
                        ? " is no data class that has all its mutable properties in its constructor, and no value class among them; make it one, or"
                        : " is no record, enum, sealed interface, string, number, time, UUID, array, list, set, map or optional;")
                + " give it a codec of its own with Codec.forType");
    }

    private Format ofRecord(Resolved type, RecordShape shape) {
        if (path.size() > MAX_DEPTH) {
            throw refusal("its records are nested more than " + MAX_DEPTH + " deep");
        }
        RecordFormat format = new RecordFormat();
        records.put(type, format);
        Map<Type, Resolved> variables = new HashMap<>();
        for (int i = 0; i < type.arguments.size(); i++) {
            variables.put(type.raw.getTypeParameters()[i], type.arguments.get(i));
        }
        List<Format> formats = new ArrayList<>();
        for (Method accessor : shape.accessors()) {
            path.addLast(shape.names().get(formats.size()));
            structure.append(path.getLast()).append(accessor.getReturnType().isPrimitive() ? '=' : ':');
            formats.add(of(resolve(accessor.getGenericReturnType(), variables)));
            path.removeLast();
        }
        structure.append(';');
        try {
            format.define(shape, formats);
        } catch (ReflectiveOperationException e) {
            throw refusal("open the package of " + type.raw.getName() + " to the module jmpi");
        }
        return format;
    }

    /** Gives a permitted subtype the type arguments that it passes on to its sealed interface. */
    private static Resolved subtypeOf(Resolved sealed, Class<?> permitted) {
        List<Type> passed = Stream.of(permitted.getGenericInterfaces())
                .flatMap(each -> each instanceof ParameterizedType generic && generic.getRawType() == sealed.raw
                        ? Stream.of(generic.getActualTypeArguments())
                        : Stream.empty())
                .toList();
        return new Resolved(
                permitted,
                Stream.of(permitted.getTypeParameters())
                        .map(passed::indexOf)
                        .takeWhile(index -> index >= 0 && index < sealed.arguments.size())
                        .map(sealed.arguments::get)
                        .toList());
    }

    private Format argument(Resolved type, int index) {
        if (index >= type.arguments.size()) {
            throw unknownArgument(type.raw.getSimpleName());
        }
        return of(type.arguments.get(index));
    }

    private Resolved resolve(Type type, Map<Type, Resolved> variables) {
        return switch (type) {
            case Class<?> plain ->
                new Resolved(plain, plain.isArray() ? List.of(resolve(plain.componentType(), variables)) : List.of());
            case ParameterizedType generic ->
                new Resolved(
                        (Class<?>) generic.getRawType(),
                        Stream.of(generic.getActualTypeArguments())
                                .map(each -> resolve(each, variables))
                                .toList());
            case WildcardType wildcard -> resolve(wildcard.getUpperBounds()[0], variables);
            case GenericArrayType array -> {
                Resolved item = resolve(array.getGenericComponentType(), variables);
                yield new Resolved(item.raw.arrayType(), List.of(item));
            }
            default -> Optional.ofNullable(variables.get(type)).orElseThrow(() -> unknownArgument(type.getTypeName()));
        };
    }

    private MpiException unknownArgument(String name) {
        return refusal(name + " needs a type argument; name the whole type, as in new GenericType<List<String>>() {}");
    }

    private MpiException refusal(String why) {
        return new MpiException(MpiException.Reason.CODEC, "cannot encode " + String.join(".", path) + ": " + why);
    }
}
