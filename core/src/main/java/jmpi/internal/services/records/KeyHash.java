package jmpi.internal.services.records;

import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/** Gives a key the same rank in every JVM. {@code hashCode} would not, for an enum or for anything that holds one. */
public final class KeyHash {
    /** The compiler makes a record's {@code equals} final. One of the user's may ignore what this class would hash. */
    private static final ClassValue<Optional<RecordShape>> COMPARED_BY_COMPONENTS = new ClassValue<>() {
        @Override
        protected Optional<RecordShape> computeValue(Class<?> type) {
            boolean hasOwnEquals = type.isRecord()
                    && Stream.of(type.getDeclaredMethods())
                            .anyMatch(method ->
                                    method.getName().equals("equals") && !Modifier.isFinal(method.getModifiers()));
            return Optional.ofNullable(RecordShape.of(type)).filter(shape -> !hasOwnEquals && shape.isAccessible());
        }
    };

    private KeyHash() {}

    public static int rankOf(@Nullable Object key, int ranks) {
        return rankOf(hash(key), ranks);
    }

    public static int rankOf(long key, int ranks) {
        return (int) Math.unsignedMultiplyHigh(mix(key), ranks);
    }

    /** Makes each bit of the result depend on all of the value's. The constants are SplitMix64's. */
    public static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 31);
    }

    private static long hash(@Nullable Object key) {
        return switch (key) {
            case null -> 0;
            case String text -> text.hashCode();
            case Long number -> number;
            case Integer _,
                    Short _,
                    Byte _,
                    Character _,
                    Boolean _,
                    Float _,
                    Double _,
                    UUID _,
                    BigInteger _,
                    BigDecimal _ -> key.hashCode();
            case Enum<?> constant -> constant.name().hashCode();
            case List<?> items -> hashInOrder(items);
            case Set<?> items ->
                items.stream().mapToLong(item -> mix(hash(item))).sum();
            case Map<?, ?> map -> hash(map.entrySet());
            case Map.Entry<?, ?> entry -> mix(hash(entry.getKey())) + hash(entry.getValue());
            case Optional<?> optional -> hash(optional.orElse(null));
            default -> key.getClass().getPackageName().equals("java.time") ? key.hashCode() : hashComponents(key);
        };
    }

    private static long hashInOrder(List<?> items) {
        long hash = 1;
        for (Object item : items) {
            hash = mix(hash) + hash(item);
        }
        return hash;
    }

    private static long hashComponents(Object key) {
        RecordShape shape = COMPARED_BY_COMPONENTS.get(key.getClass()).orElseThrow(() -> refusal(key));
        try {
            List<?> components = Arrays.asList(shape.componentsOf(key));
            // Nothing marks the methods that Kotlin's compiler wrote, but its hash code is known.
            if (!key.getClass().isRecord()
                    && key.hashCode()
                            != components.stream()
                                    .mapToInt(Objects::hashCode)
                                    .reduce(0, (hash, next) -> 31 * hash + next)) {
                throw refusal(key);
            }
            return hashInOrder(components);
        } catch (ReflectiveOperationException e) {
            throw new MpiException(
                    MpiException.Reason.TYPE,
                    "cannot read a key of " + key.getClass().getTypeName(),
                    e);
        }
    }

    private static MpiException refusal(Object key) {
        return new MpiException(
                MpiException.Reason.TYPE,
                "a " + key.getClass().getTypeName() + " cannot be a key, since equal ones might go to different ranks;"
                        + " use a string, number, enum, time, UUID or list, or a record that has no equals of its own and is open to jmpi");
    }
}
