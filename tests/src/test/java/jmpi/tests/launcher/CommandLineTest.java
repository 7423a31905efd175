package jmpi.tests.launcher;

import static jmpi.tests.launcher.Programs.CLASSES;
import static jmpi.tests.launcher.Programs.REPORT;
import static jmpi.tests.launcher.Programs.assertPrints;
import static jmpi.tests.launcher.Programs.report;
import static jmpi.tests.launcher.Programs.reportJar;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The forms and options of {@code jmpirun}. */
class CommandLineTest {
    @Test
    void runsASourceFile() {
        assertPrints(
                Job.jmpirun("-np", "2", "examples/Hello.java"), "Hello from rank 0 of 2", "Hello from rank 1 of 2");
    }

    @Test
    void runsACompactSourceFileThatUsesItsNeighbour(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("App.java"), "void main(String[] args) { IO.println(Words.HI + args[0]); }");
        Files.writeString(folder.resolve("Words.java"), "class Words { static String HI = \"hi \"; }");
        assertPrints(Job.jmpirun("-np", "2", "App.java", "you").in(folder), "hi you", "hi you");
        assertThat(folder).isDirectoryNotContaining("glob:**.class");
    }

    @Test
    void runsAClassFromAJar(@TempDir Path folder) throws IOException {
        assertPrints(Job.jmpirun("-np", "2", "-cp", reportJar(folder), REPORT, "args", "arg1"), "0 [arg1]", "1 [arg1]");
    }

    @Test
    void runsAJarWithJvmOptions(@TempDir Path folder) throws IOException {
        JobResult result = Job.jmpirun("-np", "2", "-Xmx8g", "-Dk=v", "-jar", reportJar(folder), "flags")
                .run();
        assertThat(result.assertSuccess().lines()).hasSize(2).allMatch(line -> line.contains("-Xmx8g, -Dk=v"));
    }

    @Test
    void runsTheBenchmarks() {
        JobResult result = Job.jmpirun("-np", "2", "jmpi-imb", "PingPong", "-msglog", "0:1", "-iter", "5")
                .run();
        assertThat(result.assertSuccess().stdout()).containsOnlyOnce("# Benchmarking PingPong");
    }

    @Test
    void runsAnExecutable() {
        assertPrints(Job.jmpirun("-np", "2", "sh", "-c", "echo $PMI_RANK of $PMI_SIZE"), "0 of 2", "1 of 2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-np 2 java -Dk=v -cp CLASSES",
                "-n 2 -Dk=v -classpath CLASSES",
                "-cp CLASSES -Dk=v --timeout 2m -np 2",
                "-Dk=v -x A=b -n 2 --class-path CLASSES",
                "java -cp CLASSES -np 2 -Dk=v"
            })
    void takesOptionsInAnyOrder(String options) {
        String[] words = options.split(" ", 0);
        words[List.of(words).indexOf("CLASSES")] = CLASSES;
        assertPrints(Job.jmpirun(REPORT, "property", "k").options(words), "0 v", "1 v");
    }

    @Test
    void passesArgumentsUnchanged() {
        List<String> words =
                List.of("a  b", "", "\"q\"", "it's", "$HOME", "*", "\\", "@pom.xml", "-np", "--help", "--");
        List<String> arguments = new ArrayList<>(words);
        arguments.addFirst("args");
        assertPrints(report(arguments.toArray(new String[0])), "0 " + words, "1 " + words);
    }

    @Test
    void exportsVariables() {
        Job job = Job.jmpirun("-np", "2", "-x", "A=b=c d", "-x", "B", "sh", "-c", "echo \"$A,$B\"");
        assertPrints(job.env("A", "old").env("B", "kept"), "b=c d,kept", "b=c d,kept");
    }

    @Test
    void acceptsForcedAlgorithms() {
        assertPrints(report("size").env("JMPI_ALGORITHMS", "allreduce=doubling,bcast=binomial"), "0 2", "1 2");
    }

    @ParameterizedTest
    @CsvSource({"jmpirun,-h", "jmpirun,--help", "jmpi-info,-h", "jmpi-info,--help"})
    void printsHelp(String tool, String flag) {
        assertThat(Job.tool(tool, flag).run().assertSuccess().stdout())
                .startsWith("Usage: " + tool)
                .contains("--version");
    }

    @ParameterizedTest
    @CsvSource({"jmpirun,-V", "jmpirun,-version", "jmpirun,--version", "jmpi-info,-V", "jmpi-info,--version"})
    void printsItsVersion(String tool, String flag) {
        assertThat(Job.tool(tool, flag).run().assertSuccess().stdout()).matches(tool + " \\d+\\.\\d+\\.\\d+\\S*\n");
    }
}
