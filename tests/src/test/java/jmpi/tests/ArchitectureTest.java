package jmpi.tests;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import jmpi.Counter;
import jmpi.MpiException;
import org.junit.jupiter.api.Test;

/** The rules on what may depend on what. */
class ArchitectureTest {
    private static final String[] CORE = {"jmpi", "jmpi.internal.."};
    private static final String[] RUNTIME = {"jmpi", "jmpi.internal..", "jmpi.ffi..", "jmpi.shm..", "jmpi.ucx.."};
    private static final int MAX_FILES = 26;
    private static final DescribedPredicate<JavaClass> SHARED = belongToAnyOf(MpiException.class, Counter.class);
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/"))
            .importPackages("jmpi", "mpi", "mpjbuf", "mpjdev");

    @Test
    void coreKnowsNoTransport() {
        classes()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage("jmpi", "jmpi.internal..", "jmpi.ffi..")
                        .or(JavaClass.Predicates.resideOutsideOfPackage("jmpi..")))
                .check(PRODUCT);
    }

    @Test
    void benchAndCompatUseOnlyThePublicApi() {
        classes()
                .that()
                .resideInAnyPackage("jmpi.bench..", "mpi", "mpjbuf", "mpjdev")
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage("jmpi", "jmpi.bench..")
                        .or(JavaClass.Predicates.resideOutsideOfPackage("jmpi..")))
                .check(PRODUCT);
    }

    @Test
    void onlyFfiLinksForeignFunctions() {
        noClasses()
                .that()
                .resideOutsideOfPackage("jmpi.ffi..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Linker.class, SymbolLookup.class)
                .check(PRODUCT);
    }

    @Test
    void runtimeNeedsNoLibraryButJSpecify() {
        classes()
                .that()
                .resideInAnyPackage(RUNTIME)
                .and()
                .resideOutsideOfPackage("jmpi.ffi.hwloc")
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage(RUNTIME)
                        .or(resideInAnyPackage(
                                "java..", "javax.crypto..", "jdk..", "com.sun.management", "org.jspecify..")))
                .check(PRODUCT);
    }

    @Test
    void publicSignaturesMentionNoInternalType() {
        List<String> signatures = PRODUCT.stream()
                .filter(type -> type.getPackageName().equals("jmpi"))
                .map(JavaClass::reflect)
                .filter(type -> Modifier.isPublic(type.getModifiers()))
                .flatMap(ArchitectureTest::signaturesOf)
                .toList();
        assertThat(signatures).isNotEmpty().noneMatch(text -> text.matches(".*jmpi\\.(internal|ffi|shm|ucx)\\..*"));
    }

    /** The exception and the counters' names are all that the internals share with the API. */
    @Test
    void internalsDoNotUseTheApi() {
        noClasses()
                .that()
                .resideInAnyPackage("jmpi.internal..", "jmpi.ffi..", "jmpi.shm..", "jmpi.ucx..")
                .should()
                .dependOnClassesThat(resideInAnyPackage("jmpi").and(not(SHARED)))
                .check(PRODUCT);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(alwaysTrue(), SHARED)
                .ignoreDependency(resideInAnyPackage("mpi", "mpjbuf", "mpjdev"), alwaysTrue())
                .check(PRODUCT);
    }

    @Test
    void eachPackageSaysWhatItMayUseAndKeepsToThat() throws IOException {
        assertThat(sourceFolders()).hasSizeGreaterThan(30);
        for (Path folder : sourceFolders()) {
            String info = Files.readString(folder.resolve("package-info.java"));
            String name = info.replaceAll("(?s).*\\npackage ([\\w.]+);.*", "$1");
            if (name.matches("jmpi\\.(internal\\..*|shm|ucx)")) {
                String allowed = info.substring(info.indexOf("May use:"));
                assertThat(PRODUCT.getPackage(name).getClasses().stream()
                                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                                .map(use -> use.getTargetClass().getPackageName())
                                .filter(used -> used.startsWith("jmpi.internal.") && !used.equals(name))
                                .map(used -> used.substring("jmpi.internal.".length()))
                                .distinct())
                        .as(name)
                        .allMatch(used -> allowed.contains(" " + used + "}"));
            }
        }
    }

    @Test
    void noPackageIsLarge() throws IOException {
        for (Path folder : sourceFolders()) {
            if (!folder.endsWith("java/jmpi")) {
                assertThat(folder.toFile().list((_, name) -> name.matches("[A-Z].*\\.java")))
                        .as(folder.toString())
                        .hasSizeLessThanOrEqualTo(MAX_FILES);
            }
        }
    }

    /** Those of compat are left out: the APIs that it stands in for fix its packages. */
    private static List<Path> sourceFolders() throws IOException {
        try (Stream<Path> files = Files.walk(Job.CHECKOUT)) {
            return files.filter(file -> Job.CHECKOUT
                            .relativize(file)
                            .toString()
                            .matches("(?!compat)[^/]+/src/main/java/jmpi/.*\\.java"))
                    .map(Path::getParent)
                    .distinct()
                    .toList();
        }
    }

    /** By reflection, which includes the members that a type inherits from a package-private one. */
    private static Stream<String> signaturesOf(Class<?> type) {
        return Stream.of(
                        Stream.of(type.getMethods()).map(Method::toGenericString),
                        Stream.of(type.getConstructors()).map(Constructor::toGenericString),
                        Stream.of(type.getFields()).map(Field::toGenericString),
                        Stream.of(type.getGenericInterfaces()).map(Type::getTypeName),
                        Stream.of(Objects.toString(type.getGenericSuperclass())))
                .flatMap(texts -> texts.map(text -> type.getName() + ": " + text));
    }
}
