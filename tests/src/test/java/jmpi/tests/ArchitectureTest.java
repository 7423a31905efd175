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
    private static final String[] RUNTIME = {
        "jmpi", "jmpi.internal..", "jmpi.ffi..", "jmpi.shm..", "jmpi.tcp..", "jmpi.ucx..", "jmpi.nativempi.."
    };
    /** From the lowest up. */
    private static final List<String> LAYERS =
            List.of("base", "transport", "engine", "coll", "startup", "comm", "services");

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
    void benchGridAndCompatUseOnlyThePublicApi() {
        classes()
                .that()
                .resideInAnyPackage("jmpi.bench..", "jmpi.grid..", "mpi", "mpjbuf", "mpjdev")
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage("jmpi", "jmpi.bench..", "jmpi.grid..")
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
                .filter(type -> List.of("jmpi", "jmpi.nativempi").contains(type.getPackageName()))
                .map(JavaClass::reflect)
                .filter(type -> Modifier.isPublic(type.getModifiers()))
                .flatMap(ArchitectureTest::signaturesOf)
                .toList();
        assertThat(signatures)
                .isNotEmpty()
                .noneMatch(text -> text.matches(".*jmpi\\.(internal|ffi|shm|tcp|ucx|nativempi\\.(job|library))\\..*"));
    }

    /** The exception and the counters' names are all that the internals share with the API. */
    @Test
    void internalsDoNotUseTheApi() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "jmpi.internal..",
                        "jmpi.ffi..",
                        "jmpi.nativempi.job",
                        "jmpi.nativempi.library",
                        "jmpi.shm..",
                        "jmpi.tcp..",
                        "jmpi.ucx..")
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
    void eachLayerUsesOnlyThoseBelowIt() {
        assertThat(Job.CHECKOUT
                        .resolve("core/src/main/java/jmpi/internal")
                        .toFile()
                        .list())
                .containsExactlyInAnyOrderElementsOf(LAYERS);
        for (int layer = 0; layer < LAYERS.size() - 1; layer++) {
            noClasses()
                    .that()
                    .resideInAPackage(packagesOf(LAYERS.get(layer)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(LAYERS.stream()
                            .skip(layer + 1)
                            .map(ArchitectureTest::packagesOf)
                            .toArray(String[]::new))
                    .check(PRODUCT);
        }
    }

    @Test
    void transportsKnowNoEngine() {
        noClasses()
                .that()
                .resideInAnyPackage("jmpi.shm", "jmpi.tcp", "jmpi.ucx")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(LAYERS.stream()
                        .skip(LAYERS.indexOf("engine"))
                        .map(ArchitectureTest::packagesOf)
                        .toArray(String[]::new))
                .check(PRODUCT);
    }

    @Test
    void eachPackageSaysWhatItIsFor() throws IOException {
        assertThat(sourceFolders())
                .hasSizeGreaterThan(30)
                .allMatch(folder -> Files.exists(folder.resolve("package-info.java")));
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

    private static String packagesOf(String layer) {
        return "jmpi.internal." + layer + "..";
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
