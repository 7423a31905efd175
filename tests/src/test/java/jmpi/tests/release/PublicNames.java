package jmpi.tests.release;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists all that a program or a script can name, in whichever jmpi is on the class path. */
public final class PublicNames {
    private static final Set<String> API = Set.of("jmpi", "mpi", "mpjbuf", "mpjdev");
    private static final int FLAGS = Modifier.PUBLIC | Modifier.PROTECTED | Modifier.STATIC;

    private PublicNames() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        list().forEach(System.out::println);
    }

    static SortedSet<String> list() throws ReflectiveOperationException {
        SortedSet<String> names = new TreeSet<>();
        JavaClasses product = new ClassFileImporter()
                .withImportOption(location -> !location.contains("/test-classes/"))
                .importPackages(API);
        for (JavaClass type : product) {
            if (API.contains(type.getPackageName()) && isVisible(type.reflect())) {
                addType(type.reflect(), names);
            }
            type.getMembers().forEach(member -> addOptions(type, member, names));
        }
        addSettingsAndAlgorithms(product, names);
        return names;
    }

    private static void addType(Class<?> type, Set<String> names) throws ReflectiveOperationException {
        String prefix = type.getName() + " ";
        names.add(prefix + (type.isInterface() ? "interface" : "class"));
        if (!Modifier.isFinal(type.getModifiers()) && !type.isSealed()) {
            names.add(prefix + "can be extended");
        }
        supertypesOf(type)
                .filter(PublicNames::isVisible)
                .forEach(parent -> names.add(prefix + "is a " + parent.getName()));
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (isVisible(constructor)) {
                names.add(prefix + describe(constructor, "new"));
            }
        }
        for (Class<?> owner : Stream.concat(Stream.of(type), supertypesOf(type))
                .filter(each -> API.contains(each.getPackageName()))
                .toList()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (isVisible(method) && !method.isSynthetic()) {
                    names.add(prefix + describe(method, method.getName()) + ": "
                            + method.getGenericReturnType().getTypeName());
                }
            }
            for (Field field : owner.getDeclaredFields()) {
                if (isVisible(field)) {
                    names.add(prefix + describe(field));
                }
            }
        }
    }

    /** The compiler copies a constant's value into the programs that use it. */
    private static String describe(Field field) throws IllegalAccessException {
        int modifiers = field.getModifiers();
        boolean isConstant = Modifier.isStatic(modifiers)
                && Modifier.isFinal(modifiers)
                && field.getType().isPrimitive()
                && field.trySetAccessible();
        return Modifier.toString(modifiers & (FLAGS | Modifier.FINAL)) + " " + field.getName() + ": "
                + field.getGenericType().getTypeName() + (isConstant ? " = " + field.get(null) : "");
    }

    private static String describe(Executable member, String name) {
        return Modifier.toString(member.getModifiers() & FLAGS) + " " + name
                + Stream.of(member.getGenericParameterTypes())
                        .map(Type::getTypeName)
                        .collect(Collectors.joining(", ", "(", member.isVarArgs() ? "...)" : ")"))
                + Stream.of(member.getExceptionTypes())
                        .map(thrown -> " throws " + thrown.getName())
                        .collect(Collectors.joining());
    }

    private static void addOptions(JavaClass type, JavaMember member, Set<String> names) {
        member.tryGetAnnotationOfType("picocli.CommandLine$Option").ifPresent(option -> {
            for (String flag : (String[]) option.get("names").orElseThrow()) {
                names.add("flag of " + type.getPackageName().split("\\.", -1)[1] + " " + flag);
            }
        });
    }

    /** By simple names, since these classes are internal and may move. */
    private static void addSettingsAndAlgorithms(JavaClasses product, Set<String> names)
            throws ReflectiveOperationException {
        for (Object setting : internal(product, "Setting").getEnumConstants()) {
            names.add("setting JMPI_" + setting);
        }
        Class<?> collectives = internal(product, "Collective");
        Method algorithmsOf = internal(product, "SelectionTable").getMethod("algorithmsOf", collectives);
        for (Object collective : collectives.getEnumConstants()) {
            ((Map<?, ?>) algorithmsOf.invoke(null, collective))
                    .keySet()
                    .forEach(name -> names.add("algorithm " + collective + " " + name));
        }
    }

    private static Class<?> internal(JavaClasses product, String simpleName) {
        return product.stream()
                .filter(type -> type.getName().matches("jmpi\\.internal\\..*\\." + simpleName))
                .findAny()
                .orElseThrow()
                .reflect();
    }

    private static Stream<Class<?>> supertypesOf(Class<?> type) {
        return Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                .flatMap(parent -> Stream.concat(Stream.of(parent), supertypesOf(parent)));
    }

    private static boolean isVisible(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private static boolean isVisible(Member member) {
        return Modifier.isPublic(member.getModifiers()) || Modifier.isProtected(member.getModifiers());
    }
}
