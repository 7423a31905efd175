package jmpi.launcher.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import jmpi.launcher.job.JvmOptions;
import jmpi.launcher.util.BadInputException;
import jmpi.launcher.util.Installation;

/** A program given as source. It is compiled once for all ranks, with the files beside it that it uses. */
final class SourceFile {
    private static final Set<String> SHARED_WITH_JAVAC = Set.of(
            "--add-exports",
            "--add-modules",
            "--enable-preview",
            "--limit-modules",
            "--module-path",
            "--upgrade-module-path");

    private final Path file;

    private final Path base;

    /** @param base the ranks' working directory */
    SourceFile(Path base, String name) {
        this.base = base;
        this.file = base.resolve(name);
        if (!Files.isRegularFile(file)) {
            throw new BadInputException(file + ": no such file");
        }
    }

    /** Compiles into {@code classes} and returns the name of the main class. */
    String compile(Path classes, String classPath, List<String> jvmFlags) throws IOException {
        Files.createDirectory(classes);
        try {
            return compileAgainst(Installation.runtimeClassPath() + File.pathSeparator + classPath, classes, jvmFlags);
        } catch (BadInputException first) {
            try {
                return compileAgainst(Installation.mpjClassPath() + File.pathSeparator + classPath, classes, jvmFlags);
            } catch (BadInputException _) {
                throw first;
            }
        }
    }

    private String compileAgainst(String classPath, Path classes, List<String> jvmFlags) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        try (StandardJavaFileManager files = javac.getStandardFileManager(diagnostics, null, UTF_8)) {
            files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(classes));
            files.setLocationFromPaths(StandardLocation.CLASS_PATH, ClassPaths.expand(base, classPath));
            files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
            JavaFileObject source =
                    withAnyClassName(files.getJavaFileObjects(file).iterator().next());
            JavacTask task =
                    (JavacTask) javac.getTask(null, files, diagnostics, options(jvmFlags), null, List.of(source));
            Iterator<? extends CompilationUnitTree> units = task.parse().iterator();
            requireNoErrors(diagnostics);
            CompilationUnitTree unit = units.next();
            String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
            files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(sourceRoot(prefix)));
            task.generate();
            requireNoErrors(diagnostics);
            return prefix + mainClassOf(unit);
        } catch (IllegalArgumentException e) {
            throw new BadInputException("cannot compile " + file + ": " + e.getMessage());
        }
    }

    private static List<String> options(List<String> jvmFlags) {
        List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-Xprefer:source", "-Xdiags:verbose"));
        options.addAll(List.of("--source", Integer.toString(Runtime.version().feature())));
        // Indy string concatenation would add tens of milliseconds to every rank's start.
        options.add("-XDstringConcat=inline");
        for (String flag : jvmFlags) {
            if (SHARED_WITH_JAVAC.contains(JvmOptions.nameOf(flag))) {
                options.add(flag);
            }
        }
        return options;
    }

    /** As with {@code java Program.java}, a public class need not be named after the file. */
    private static JavaFileObject withAnyClassName(JavaFileObject source) {
        return new ForwardingJavaFileObject<>(source) {
            @Override
            public boolean isNameCompatible(String simpleName, Kind kind) {
                return kind == Kind.SOURCE && !simpleName.endsWith("-info");
            }
        };
    }

    private Path sourceRoot(String packagePrefix) {
        Path folder = file.toAbsolutePath().normalize().resolveSibling("");
        Path packageFolders = Path.of(packagePrefix.replace('.', '/'));
        return folder.endsWith(packageFolders)
                ? folder.resolve("../".repeat(packageFolders.getNameCount())).normalize()
                : folder;
    }

    private void requireNoErrors(DiagnosticCollector<JavaFileObject> diagnostics) {
        StringBuilder errors = new StringBuilder();
        for (Diagnostic<?> diagnostic : diagnostics.getDiagnostics()) {
            if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                errors.append('\n').append(diagnostic);
            }
        }
        if (!errors.isEmpty()) {
            throw new BadInputException(file + " does not compile:" + errors);
        }
    }

    /** The first class if it declares {@code main}, else the one named after the file, else the first. */
    private String mainClassOf(CompilationUnitTree unit) {
        List<String> names = new ArrayList<>();
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type) {
                String name = type.getSimpleName().toString();
                if ((names.isEmpty() && declaresMain(type)) || file.endsWith(name + ".java")) {
                    return name;
                }
                names.add(name);
            }
        }
        if (names.isEmpty()) {
            throw new BadInputException(file + " declares no class");
        }
        return names.getFirst();
    }

    private static boolean declaresMain(ClassTree type) {
        return type.getMembers().stream()
                .anyMatch(member ->
                        member instanceof MethodTree method && method.getName().contentEquals("main"));
    }
}
