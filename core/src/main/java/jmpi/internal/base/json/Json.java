package jmpi.internal.base.json;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes records, lists, maps, strings, numbers and booleans as JSON. The runtime may have no library for that. */
public final class Json {
    private final StringBuilder text = new StringBuilder();
    private final Map<Class<?>, RecordComponent[]> components = new HashMap<>();

    private Json() {}

    public static String of(Object value) {
        Json json = new Json();
        json.append(value);
        return json.text.toString();
    }

    private void append(@Nullable Object value) {
        switch (value) {
            case null -> text.append("null");
            case String string -> appendString(string);
            case List<?> list -> {
                text.append('[');
                for (Object item : list) {
                    append(item);
                    text.append(',');
                }
                end(']');
            }
            case Record record -> {
                text.append('{');
                for (RecordComponent component :
                        components.computeIfAbsent(record.getClass(), Class::getRecordComponents)) {
                    appendMember(component.getName(), valueOf(component, record));
                }
                end('}');
            }
            case Map<?, ?> map -> {
                text.append('{');
                map.forEach((name, member) -> appendMember(name.toString(), member));
                end('}');
            }
            default -> text.append(value);
        }
    }

    private void appendMember(String name, @Nullable Object value) {
        appendString(name);
        text.append(':');
        append(value);
        text.append(',');
    }

    /** Appends a quoted string. Angle brackets are escaped too, so that the JSON is safe in an HTML script element. */
    private void appendString(String string) {
        text.append('"');
        for (int i = 0; i < string.length(); i++) {
            char next = string.charAt(i);
            if (next < ' ' || next > '~' || "\"\\<>".indexOf(next) >= 0) {
                text.append("\\u").append(HexFormat.of().toHexDigits(next));
            } else {
                text.append(next);
            }
        }
        text.append('"');
    }

    private void end(char bracket) {
        text.setLength(text.length() - (text.charAt(text.length() - 1) == ',' ? 1 : 0));
        text.append(bracket);
    }

    private static @Nullable Object valueOf(RecordComponent component, Record record) {
        try {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            return accessor.invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
