package jmpi.tests.launcher;

import static jmpi.tests.launcher.Programs.assertOneMessage;
import static jmpi.tests.launcher.Programs.report;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A mistake gets one message, however many ranks were asked for. */
class BadInputTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-np 3 --tag-ouput examples/Hello.java | 2 | did you mean '--tag-output'",
                "-np 0 examples/Hello.java | 2 | must be from 1 to",
                "-np many examples/Hello.java | 2 | must be from 1 to",
                "-np | 2 | -np",
                "examples/Hello.java | 2 | say how many ranks",
                "-np 3 | 2 | no program",
                "-np 3 --timeout soon examples/Hello.java | 2 | --timeout soon",
                "-np 3 -x =1 examples/Hello.java | 2 | -x NAME=VALUE",
                "-np 3 Missing.java | 2 | no such file",
                "-np 3 -jar missing.jar | 2 | no such file",
                "-np 3 NoSuchProgram | 2 | NoSuchProgram",
                "-np 3 -cp examples Missing | 1 | Could not find or load main class Missing",
                "-np 3 -XX:+NoSuchFlag examples/Hello.java | 1 | Unrecognized VM option",
                "-np 3 -Djmpi.transport=smh examples/Hello.java | 2 | jmpi.transport=smh",
                "-np 3 -x JMPI_MAX_SHARED=lots examples/Hello.java | 2 | JMPI_MAX_SHARED=lots"
            })
    void commandLine(String words, int status, String complaint) {
        JobResult result = Job.jmpirun(words.split(" ", 0)).run();
        assertOneMessage(result, status, complaint);
        assertThat(result.stdout()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"JMPI_TRANSPROT,shm,JMPI_TRANSPORT", "JMPI_TRANSPORT,smh,shm", "JMPI_ALGORITHMS,bcast=binomal,binomial"
    })
    void setting(String name, String value, String nearest) {
        JobResult result = report("size").env(name, value).run();
        assertOneMessage(result, 2, name + "=" + value);
        assertThat(result.stderr()).contains(nearest).hasLineCount(1);
    }

    @Test
    void sourceThatDoesNotCompile(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("App.java"), "void main() { nothing(); }");
        assertOneMessage(Job.jmpirun("-np", "3", "App.java").in(folder).run(), 2, "App.java:1", "cannot find symbol");
    }
}
