package jmpi.internal.services.objects;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks the type of a serialised object before any of it is read.
 *
 * <p>A stream's first class does not always tell: {@code List.of}, a date or a lambda is written as a stand-in, and an
 * {@code Object[]} says nothing of its items. So the writer adds the true classes as that class's annotation, which a
 * plain {@code ObjectInputStream} skips.
 */
public final class RootType {
    private RootType() {}

    /** Writes the root's class, or for an {@code Object[]} those of its items. */
    static void write(Object root, DataOutput out) throws IOException {
        Set<Class<?>> classes = new LinkedHashSet<>();
        for (@Nullable Object each : root.getClass() == Object[].class ? (Object[]) root : new Object[] {root}) {
            if (each != null) {
                classes.add(each.getClass());
            }
        }
        out.writeInt(classes.size());
        for (Class<?> each : classes) {
            // A generated class has no name that the reader could find.
            List<Class<?>> names =
                    each.isHidden() || Proxy.isProxyClass(each) ? List.of(each.getInterfaces()) : List.of(each);
            out.writeInt(names.size());
            for (Class<?> name : names) {
                out.writeUTF(name.getName());
            }
        }
    }

    /**
     * @param first the stream's first class
     * @param annotation what {@link #write} wrote, or nothing if the stream is from elsewhere
     * @throws ClassCastException if the root is not of the wanted type
     */
    static void check(Class<?> wanted, Class<?> first, DataInput annotation)
            throws IOException, ClassNotFoundException {
        if (wanted.isAssignableFrom(first)) {
            return;
        }
        boolean checksItems = first == Object[].class;
        if (checksItems && !Object[].class.isAssignableFrom(wanted)) {
            throw mismatch(first, wanted);
        }
        int classes;
        try {
            classes = annotation.readInt();
        } catch (EOFException e) {
            if (isStandIn(first)) {
                return;
            }
            throw mismatch(first, wanted);
        }
        for (int i = 0; i < classes; i++) {
            checkOne(checksItems ? wanted.componentType() : wanted, annotation);
        }
    }

    /** Loads a class by the thread's context class loader, since jmpi's loader may not see the program's classes. */
    public static Class<?> load(String name) throws ClassNotFoundException {
        Class<?> primitive = Class.forPrimitiveName(name);
        return primitive != null
                ? primitive
                : Class.forName(name, false, Thread.currentThread().getContextClassLoader());
    }

    private static void checkOne(Class<?> wanted, DataInput annotation) throws IOException, ClassNotFoundException {
        boolean matches = false;
        Class<?> shown = Object.class;
        for (int names = annotation.readInt(); names > 0; names--) {
            Class<?> named = load(annotation.readUTF());
            shown = shown == Object.class ? named : shown;
            matches |= wanted.isAssignableFrom(named);
        }
        if (!matches) {
            throw mismatch(shown, wanted);
        }
    }

    private static boolean isStandIn(Class<?> type) {
        return Stream.of(type.getDeclaredMethods())
                .anyMatch(method -> method.getName().equals("readResolve"));
    }

    private static ClassCastException mismatch(Class<?> found, Class<?> wanted) {
        return new ClassCastException("Cannot cast " + found.getTypeName() + " to " + wanted.getTypeName());
    }
}
