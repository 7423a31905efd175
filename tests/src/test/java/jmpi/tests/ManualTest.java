package jmpi.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the README and the pages in {@code docs} true: their code compiles, their calls exist and their links work. */
class ManualTest {
    private static final Page TUTORIAL = Page.read(Job.CHECKOUT.resolve("docs/tutorial.md"));
    private static final Page FUNCTIONS = Page.read(Job.CHECKOUT.resolve("docs/mpi-functions.md"));

    /** A fenced block, and the optional comment before it that declares what a fragment uses. */
    private static final Pattern BLOCK =
            Pattern.compile("(?ms)(?:^ *<!-- java: ((?:(?!-->).)*) -->\\s*)?^ *```(\\w*)[^\\n]*\\n(.*?)^ *```$");

    private static final Pattern PROGRAM = Pattern.compile("(?m)^public (?:final )?class (\\w+)");

    /** What surrounds a fragment. It is one line, so that the compiler's line numbers can be the page's. */
    private static final String FRAGMENT_START = "import static org.junit.jupiter.api.Assertions.*;"
            + " import java.lang.foreign.*; import java.util.*; import jmpi.*; import jmpi.grid.*; import jmpi.nativempi.*; import mpi.MPI; import mpi.Intracomm;"
            + " abstract class %s { static final int TAG = 0; Mpi mpi; Comm world, comm; %s void run() throws Exception {";

    @Test
    void everyJavaBlockCompiles(@TempDir Path classes) throws IOException {
        List<Page> pages = pages();
        List<Block> blocks =
                pages.stream().flatMap(page -> page.blocks("java").stream()).toList();
        long fences = pages.stream()
                .mapToLong(page -> find("(?i)(```|~~~) *java", page.text()).size())
                .sum();
        assertThat(blocks).isNotEmpty().hasSize((int) fences);
        assertThat(compile(blocks, classes)).isEmpty();
    }

    @Test
    void aBrokenSampleIsReportedWithItsLine(@TempDir Path classes) {
        Page page = new Page(Path.of("broken.md"), "# Title\n\n```java\nworld.barrier();\nworld.Barrier();\n```\n");
        assertThat(compile(page.blocks("java"), classes))
                .singleElement()
                .asString()
                .startsWith("broken.md:5: ");
    }

    @Test
    void everyCallInTheFunctionTablesExists() {
        List<String> calls = find("(?m)^\\|[^|\\n]+\\|[^|\\n]+\\|([^|\\n]+)\\|[^|\\n]*\\|$", FUNCTIONS.text()).stream()
                .flatMap(row -> find("`([^`]+)`", row.group(1)).stream())
                .map(span -> span.group(1))
                .toList();
        assertThat(calls).hasSizeGreaterThan(250);
        assertThat(calls).filteredOn(call -> !exists(call)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "comm.Barrier()",
                "comm.barrier(root)",
                "Comm.barrier()",
                "comm.nonblocking().dup()",
                "Op.MEAN",
                "nobody.barrier()"
            })
    void aCallThatJmpiLacksIsNoticed(String call) {
        assertThat(exists(call)).isFalse();
    }

    @Test
    void everyRelativeLinkResolves() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Page page : pages()) {
            for (MatchResult link : find("]\\((?!\\w+:)([^)#]*)(?:#([^)]*))?\\)", page.prose())) {
                Path target =
                        link.group(1).isEmpty() ? page.file() : page.file().resolveSibling(link.group(1));
                String anchor = link.group(2);
                if (!Files.exists(target)
                        || anchor != null && !Page.read(target).anchors().contains(anchor)) {
                    broken.add(page.file().getFileName() + ": " + link.group());
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theTutorialRunsEachOfItsPrograms() {
        for (Block block : TUTORIAL.blocks("java")) {
            assertThat(transcripts())
                    .anyMatch(run -> run.command().contains(block.programName().orElseThrow() + ".java"));
        }
    }

    @ParameterizedTest
    @MethodSource("transcripts")
    void theTutorialShowsRealOutput(Transcript run, @TempDir Path folder) throws IOException {
        for (Block block : TUTORIAL.blocks("java")) {
            Files.writeString(folder.resolve(block.programName().orElseThrow() + ".java"), block.code());
        }
        assertThat(run.job().in(folder).run().assertSuccess().lines())
                .containsExactlyInAnyOrderElementsOf(run.output());
    }

    static List<Transcript> transcripts() {
        return TUTORIAL.blocks("console").stream()
                .flatMap(block -> Stream.of(block.code().split("(?m)^\\$ ")).skip(1))
                .map(text -> text.lines().toList())
                .map(lines -> new Transcript(List.of(lines.getFirst().split(" ")), lines.subList(1, lines.size())))
                .toList();
    }

    private static List<Page> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Job.CHECKOUT.resolve("docs"))) {
            return Stream.concat(Stream.of(Job.CHECKOUT.resolve("README.md")), docs.sorted())
                    .filter(file -> file.toString().endsWith(".md"))
                    .map(Page::read)
                    .toList();
        }
    }

    /** Compiles the blocks in one task, and returns the errors and warnings. */
    private static List<String> compile(List<Block> blocks, Path classes) {
        List<Source> sources = new ArrayList<>();
        for (Block block : blocks) {
            sources.add(new Source(block, block.programName().orElse("Fragment" + sources.size())));
        }
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        List<String> options =
                List.of("-proc:none", "-d", classes.toString(), "-cp", System.getProperty("java.class.path"));
        ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, diagnostics, options, null, sources)
                .call();
        return diagnostics.getDiagnostics().stream()
                .map(problem -> (problem.getSource() instanceof Source source ? source.block.page() : "") + ":"
                        + problem.getLineNumber() + ": " + problem.getMessage(Locale.ROOT))
                .toList();
    }

    /** Follows a chain such as {@code comm.nonblocking().bcast(buf, root)}, by names and numbers of arguments. */
    private static boolean exists(String call) {
        Map<String, String> variables = new HashMap<>();
        find("(?m)^\\| `(\\w+)` \\| `(\\w+)` \\|$", FUNCTIONS.text())
                .forEach(row -> variables.put(row.group(1), row.group(2)));
        String[] steps = call.split("\\.");
        Optional<Class<?>> type = publicClass(variables.getOrDefault(steps[0], steps[0]));
        for (int i = 1; i < steps.length; i++) {
            String step = steps[i];
            boolean isStatic = i == 1 && !variables.containsKey(steps[0]);
            type = type.flatMap(owner -> typeOfMember(owner, step, isStatic));
        }
        return type.isPresent();
    }

    private static Optional<Class<?>> publicClass(String name) {
        try {
            return Optional.<Class<?>>of(Class.forName("jmpi." + name))
                    .filter(type -> Modifier.isPublic(type.getModifiers()));
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }

    private static Optional<Class<?>> typeOfMember(Class<?> owner, String member, boolean isStatic) {
        if (!member.endsWith(")")) {
            return Stream.of(owner.getFields())
                    .filter(field -> field.getName().equals(member))
                    .findFirst()
                    .map(Field::getType);
        }
        String name = member.substring(0, member.indexOf('('));
        int arguments = member.endsWith("()") ? 0 : member.split(",").length;
        return Stream.of(owner.getMethods())
                .filter(method -> method.getName().equals(name)
                        && method.getParameterCount() == arguments
                        && Modifier.isStatic(method.getModifiers()) == isStatic)
                .findFirst()
                .map(Method::getReturnType);
    }

    private static List<MatchResult> find(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().toList();
    }

    private record Page(Path file, String text) {
        static Page read(Path file) {
            try {
                return new Page(file, Files.readString(file));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        List<Block> blocks(String language) {
            return BLOCK.matcher(text)
                    .results()
                    .filter(block -> block.group(2).equals(language))
                    .map(block -> new Block(
                            file.getFileName().toString(),
                            (int) text.substring(0, block.start(3)).lines().count(),
                            block.group(1) == null ? "" : block.group(1).lines().collect(joining(" ")),
                            block.group(3)))
                    .toList();
        }

        /** Returns the text without its fenced blocks. */
        String prose() {
            return BLOCK.matcher(text).replaceAll("");
        }

        /** Returns the headings' anchors, as GitHub spells them. */
        List<String> anchors() {
            return find("(?m)^#+ (.*)", prose()).stream()
                    .map(heading -> heading.group(1)
                            .toLowerCase(Locale.ROOT)
                            .replaceAll("[^\\w -]", "")
                            .replace(' ', '-'))
                    .toList();
        }
    }

    private record Block(String page, int fenceLine, String declarations, String code) {
        /** Returns the name of the public class, unless the block is a fragment. */
        Optional<String> programName() {
            return PROGRAM.matcher(code).results().findFirst().map(match -> match.group(1));
        }
    }

    /** A block as a compilation unit, in which each line has the number that it has on its page. */
    private static final class Source extends SimpleJavaFileObject {
        private final Block block;
        private final String className;

        Source(Block block, String className) {
            super(URI.create("manual:///" + className + ".java"), Kind.SOURCE);
            this.block = block;
            this.className = className;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            String code = "\n".repeat(block.fenceLine()) + block.code();
            return block.programName().isPresent()
                    ? code
                    : FRAGMENT_START.formatted(className, block.declarations()) + code + "}}";
        }
    }

    /** A command of the tutorial, and the lines that the page shows for it. */
    record Transcript(List<String> command, List<String> output) {
        /** Returns the command as a job. The hosts of {@code -H} become pretend hosts, joined by TCP on loopback. */
        Job job() {
            List<String> arguments = new ArrayList<>(command.subList(1, command.size()));
            int option = arguments.indexOf("-H");
            if (option < 0) {
                return Job.tool(command.getFirst(), arguments.toArray(String[]::new));
            }
            List<String> hostOfRank = Stream.of(arguments.get(option + 1).split(","))
                    .map(host -> host.split(":"))
                    .flatMap(host -> Collections.nCopies(Integer.parseInt(host[1]), host[0]).stream())
                    .toList();
            arguments.set(option, "-np");
            arguments.set(option + 1, Integer.toString(hostOfRank.size()));
            return Job.tool(command.getFirst(), arguments.toArray(String[]::new))
                    .env("JMPI_PRETEND_HOSTS", String.join(",", hostOfRank))
                    .env("JMPI_INTERFACE", "lo");
        }
    }
}
