package jmpi.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What a new user does: clone, run, make the release, unpack it, and build a project against it. */
@Execution(ExecutionMode.CONCURRENT)
class ReleaseTest {
    @Test
    void aCloneItsArchiveAndAConsumerAllRun(@TempDir Path folder) {
        Needs.program("git");
        // A repository of the working tree, so that uncommitted changes are tested too.
        run(
                folder,
                "git init -q --bare origin && git --git-dir=origin --work-tree=\"$CHECKOUT\" add -A"
                        + " && git --git-dir=origin --work-tree=\"$CHECKOUT\" -c user.name=test -c user.email=test@example.com commit -qm test"
                        + " && git clone -q \"file://$PWD/origin\" clone");
        assertThat(run(folder, "cd clone && bin/jmpirun -np 4 examples/Pi.java"))
                .startsWith("pi is about 3.14159");

        run(
                folder,
                "mkdir 'my apps' links && tar -xf \"$(clone/dev/release)\" -C 'my apps' --strip-components=1"
                        + " && ln -s \"$PWD/my apps/bin/jmpirun\" links && mv clone gone");
        assertThat(run(folder, "links/jmpirun -np 4 'my apps/examples/Pi.java'"))
                .startsWith("pi is about 3.14159");
        assertThat(
                        run(
                                folder,
                                "unzip() { \"$JAVA_HOME/bin/jar\" tf \"$1\"; }; cd gone/core/target/quick; unzip *-sources.jar; unzip *-javadoc.jar"))
                .contains("jmpi/Comm.java", "jmpi/Comm.html");

        assertThat(run(folder, "exec 2>&1; 'my apps/libexec/make-archives' & 'my apps/libexec/make-archives'; wait $!"))
                .doesNotContain("Exception", "Cannot find");
        run(folder, "cp -r 'my apps/examples/consumer' . && cd consumer && PATH=$PWD/../links:$PATH mvn -B package");
        assertThat(folder.resolve("consumer/target/surefire-reports/com.example.SumTest.txt"))
                .content()
                .contains("Tests run: 2, Failures: 0");

        Needs.toRun("mount namespaces", "unshare", "-rm");
        assertThat(
                        run(
                                folder,
                                "unshare -rm sh -c \"mount --bind -o ro 'my apps' 'my apps' && links/jmpirun -np 4 -jar consumer/target/sum-1.jar\""))
                .isEqualTo("sum 5050, ranks 4\n");
    }

    private static String run(Path folder, String script) {
        return Job.command(Path.of("bash"), "-ec", script)
                .in(folder)
                .env("CHECKOUT", Job.CHECKOUT.toString())
                .env("JAVA_HOME", System.getProperty("java.home"))
                .deadline(Duration.ofMinutes(5))
                .run()
                .assertSuccess()
                .stdout();
    }
}
