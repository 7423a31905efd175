package jmpi.launcher.program;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jmpi.launcher.job.AppCommand;
import jmpi.launcher.job.AppContext;
import jmpi.launcher.util.BadInputException;
import jmpi.launcher.util.Installation;
import org.jspecify.annotations.Nullable;

/** Works out which kind of program a command line names. */
public final class ProgramResolver {
    private final AppCommand command;
    private final Map<String, String> environment;

    private final Path base;
    private final int ranksOnHost;
    private final boolean isMpj;
    private final AppContext.@Nullable Parent parent;

    public ProgramResolver(AppContext appContext, int ranksOnHost) {
        this.ranksOnHost = ranksOnHost;
        this.isMpj = appContext.isMpj();
        this.parent = appContext.parent();
        this.command = appContext.command();
        this.environment = appContext.environment();
        this.base = appContext.base();
    }

    /** Returns the program; a source file is first compiled into the new folder {@code classes}. */
    public Program resolve(Path classes) throws IOException {
        List<String> flags = command.jvm().flags();
        if (flags.stream().anyMatch(flag -> flag.matches("-m|--module(=.*)?|--source(=.*)?"))) {
            throw new BadInputException(
                    "java's --module and --source are not supported; use -cp, -jar or a .java file");
        }

        String name = command.program().getFirst();
        if (name.equals("-jar")) {
            return jar();
        }
        if (name.equals("jmpi-imb")) {
            return javaProgram(flags, beforeGivenClassPath(Installation.benchClassPath()), "jmpi.bench.Imb", 1);
        }
        if (name.endsWith(".java")) {
            String mainClass = new SourceFile(base, name).compile(classes, classPath(), flags);
            return javaProgram(flags, classes + File.pathSeparator + classPath(), mainClass, 1);
        }
        boolean isBareClass = command.jvm().classPath().isEmpty()
                && (command.java() != null
                        || (!name.contains("/")
                                && !name.endsWith(".jar")
                                && Executable.find(name, environment, base).isEmpty()));
        return parent != null && isBareClass ? besideParent(parent, name, classes) : classOrExecutable(name);
    }

    /** A spawned class is found where its parent's classes are, and gets the parent's JVM and options. */
    private Program besideParent(AppContext.Parent spawner, String mainClass, Path classes) throws IOException {
        if (!(new ProgramResolver(spawner.appContext(), ranksOnHost).resolve(classes) instanceof JavaProgram theirs)) {
            return javaProgram(command.jvm().flags(), absolute(spawner.classPath(), spawner), mainClass, 1);
        }
        List<String> flags = new ArrayList<>(theirs.flags());
        // Drop the debugger agent, since the parent already uses its port.
        flags.removeIf(flag -> flag.matches("-(agentlib:|Xrun)jdwp.*"));
        flags.addAll(command.jvm().flags());
        return new JavaProgram(
                command.java() instanceof String given && !given.equals("java") ? given : theirs.java(),
                flags,
                absolute(theirs.classPath(), spawner),
                mainClass,
                command.program().subList(1, command.program().size()));
    }

    private static String absolute(String classPath, AppContext.Parent spawner) {
        return Stream.of(classPath.split(File.pathSeparator, -1))
                .map(entry ->
                        Path.of(spawner.appContext().directory()).resolve(entry).toString())
                .collect(Collectors.joining(File.pathSeparator));
    }

    private Program jar() {
        if (command.program().size() < 2) {
            throw new BadInputException("-jar needs a file");
        }
        String file = command.program().get(1);
        RunnableJar jar = RunnableJar.read(base.resolve(file).toString());
        List<String> flags = new ArrayList<>(jar.flags());
        flags.addAll(command.jvm().flags());
        return javaProgram(flags, beforeGivenClassPath(file), jar.mainClass(), 2);
    }

    private Program classOrExecutable(String name) {
        if (name.endsWith(".jar")) {
            throw new BadInputException("to run a jar, write -jar " + name);
        }
        if (name.startsWith("@")) {
            throw new BadInputException(name + ": argument files are not read; write the options on the command line");
        }
        Optional<String> executable = Executable.find(name, environment, base);
        boolean isClass = command.java() != null || command.jvm().classPath().isPresent();
        if (!isClass && executable.isPresent()) {
            if (!command.jvm().isEmpty()) {
                throw new BadInputException(name + " is an executable, so it cannot take the JVM option "
                        + command.jvm().flags().getFirst());
            }
            List<String> words = new ArrayList<>(command.program());
            words.set(0, executable.get());
            return new Executable(words);
        }
        if (isClass
                || environment.containsKey("CLASSPATH")
                || Files.exists(base.resolve(name.replace('.', '/') + ".class"))) {
            return javaProgram(command.jvm().flags(), classPath(), name, 1);
        }
        throw new BadInputException(
                Files.exists(base.resolve(name))
                        ? name + " is not an executable" + (name.contains("/") ? "" : " on PATH; try ./" + name)
                        : "found no executable or class '" + name + "'; for a class, give its class path with -cp");
    }

    private JavaProgram javaProgram(List<String> flags, String classPath, String mainClass, int firstArgument) {
        String java = command.java() instanceof String given && !given.equals("java") ? given : Installation.java();
        List<String> arguments =
                command.program().subList(firstArgument, command.program().size());
        List<String> allFlags = new ArrayList<>(DefaultJvmFlags.of(java, flags, environment, ranksOnHost));
        allFlags.addAll(flags);
        return new JavaProgram(java, allFlags, classPath, mainClass, arguments);
    }

    private String classPath() {
        String given = command.jvm().classPath().orElse(environment.getOrDefault("CLASSPATH", "."));
        // MPJ Express always looks in the working directory too.
        return isMpj && !given.equals(".") ? given + File.pathSeparator + "." : given;
    }

    private String beforeGivenClassPath(String jars) {
        Optional<String> given = command.jvm().classPath();
        return given.isPresent() ? jars + File.pathSeparator + given.get() : jars;
    }
}
