package jmpi.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** HotSpot ignores a command for a method that does not exist, so renaming one would slow the warm-up unnoticed. */
class CompileCommandsTest {
    @Test
    void everyNamedMethodExists() throws IOException, ClassNotFoundException {
        List<String> commands = Files.readAllLines(Job.CHECKOUT.resolve("libexec/compile-commands.txt")).stream()
                .filter(line -> line.startsWith("dontinline "))
                .toList();
        assertThat(commands).isNotEmpty().doesNotHaveDuplicates();
        for (String command : commands) {
            String[] words = command.split("[ .]");
            Class<?> owner =
                    Class.forName(words[1].replace('/', '.'), false, getClass().getClassLoader());
            assertThat(owner.getDeclaredMethods())
                    .as(command)
                    .extracting(Method::getName)
                    .contains(words[2]);
        }
    }
}
