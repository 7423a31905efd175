package jmpi.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** HotSpot ignores a command for a method that does not exist, so renaming one would slow the warm-up unnoticed. */
class CompileCommandsTest {
    @Test
    void everyNamedMethodExists() throws IOException {
        List<String> commands = Files.readAllLines(Job.CHECKOUT.resolve("libexec/compile-commands.txt")).stream()
                .filter(line -> line.startsWith("dontinline "))
                .toList();
        List<String> methods = new ClassFileImporter()
                .importPackages("jmpi").stream()
                        .flatMap(type -> type.getMethods().stream())
                        .map(method ->
                                "dontinline " + method.getOwner().getName().replace('.', '/') + "." + method.getName())
                        .toList();
        assertThat(commands).isNotEmpty().doesNotHaveDuplicates();
        for (String command : commands) {
            Pattern named = Pattern.compile(command.replace("*", "\\w*"));
            assertThat(methods.stream().filter(named.asMatchPredicate()))
                    .as(command)
                    .isNotEmpty();
        }
    }
}
