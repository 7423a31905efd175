package jmpi.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a new user does: clone, run, make the release, unpack it, and build a project against it. */
@RunsInBackground
class ReleaseTest {
    private static final Path USERS_REPOSITORY = Path.of(System.getProperty("user.home"), ".m2/repository");
    private static final String ARTIFACT = "io/jmpi/jmpi-core/0.1.0/jmpi-core-0.1.0.jar";

    @Test
    void aCloneItsArchiveAndAConsumerAllRun(@TempDir Path folder) throws IOException {
        Needs.program("git");
        // A repository of the working tree, so that uncommitted changes are tested too.
        run(
                folder,
                "git init -q --bare origin && git --git-dir=origin --work-tree=\"$CHECKOUT\" add -A"
                        + " && git --git-dir=origin --work-tree=\"$CHECKOUT\" -c user.name=test -c user.email=test@example.com commit -qm test"
                        + " && git clone -q \"file://$PWD/origin\" clone");
        linkArtifacts(USERS_REPOSITORY, folder.resolve("repository"));
        long installed = USERS_REPOSITORY.resolve(ARTIFACT).toFile().lastModified();
        assertThat(run(folder, "cd clone && bin/jmpirun -np 4 examples/Pi.java"))
                .startsWith("pi is about 3.14159");

        run(
                folder,
                "mkdir 'my apps' links bundled && clone/dev/release > archives && tar -xf \"$(head -1 archives)\" -C 'my apps' --strip-components=1"
                        + " && ln -s \"$PWD/my apps/bin/jmpirun\" links"
                        + " && tar -xf \"$(tail -1 archives)\" -C bundled --strip-components=1 && mv clone gone");
        assertEverythingBundledHasItsLicence(folder.resolve("bundled"));
        assertEachArtifactHasSourcesAndJavadoc(folder);
        assertThat(run(folder, "links/jmpirun -np 4 'my apps/examples/Pi.java'"))
                .startsWith("pi is about 3.14159");
        assertThat(
                        run(
                                folder,
                                "unzip() { \"$JAVA_HOME/bin/jar\" tf \"$1\"; }; cd gone/core/target/quick; unzip *-sources.jar; unzip *-javadoc.jar"))
                .contains("jmpi/Comm.java", "jmpi/Comm.html");

        assertThat(run(folder, "exec 2>&1; 'my apps/libexec/make-archives' & 'my apps/libexec/make-archives'; wait $!"))
                .doesNotContain("Exception", "Cannot find");
        run(folder, "cp -r 'my apps/examples/consumer' . && cd consumer && mvn -B package");
        assertThat(folder.resolve("consumer/target/surefire-reports/com.example.SumTest.txt"))
                .content()
                .contains("Tests run: 4, Failures: 0");
        assertThat(folder.resolve("repository").resolve(ARTIFACT)).isRegularFile();
        assertThat(USERS_REPOSITORY.resolve(ARTIFACT).toFile().lastModified()).isEqualTo(installed);

        // An assertion that fails on rank 1 alone.
        assertThat(run(
                        folder,
                        "cp -r 'my apps/examples/consumer' failing && cd failing"
                                + " && sed -i -E 's/assertEquals\\([0-9]+,/assertEquals(world.rank() == 1 ? -1 : 0, 0 */' src/test/java/com/example/*"
                                + " && ! mvn -B test"))
                .contains(
                        "Tests run: 4, Failures: 3, Errors: 0",
                        "SumTest.everyRankGetsTheSum:11 rank 1 of 5: expected: <-1> but was: <0>",
                        "SumTest.alsoWhenRanksAreProcesses:16 rank 1 of 3: expected: <-1> but was: <0>");

        Needs.toRun("mount namespaces", "unshare", "-rm");
        assertThat(
                        run(
                                folder,
                                "unshare -rm sh -c \"mount --bind -o ro 'my apps' 'my apps' && links/jmpirun -np 4 -jar consumer/target/sum-1.jar\""))
                .isEqualTo("sum 5050, ranks 4\n");
        assertThat(
                        run(
                                folder,
                                "unshare -rm sh -ec 'for jdks in $JAVA_HOME /usr/lib/jvm; do test ! -d $jdks || mount -t tmpfs none $jdks; done; unset JAVA_HOME; ! java -version; cd bundled;"
                                        + " bin/jmpirun -np 4 examples/Pi.java; bin/jmpirun -np 2 jmpi-imb -check -msglog 3:3 -iter 2 Allreduce'"))
                .startsWith("pi is about 3.14159")
                .contains("Allreduce");
        // JUnit would warn of each link that leads out of the folder.
        run(folder, "rm -r repository");
    }

    private static void assertEachArtifactHasSourcesAndJavadoc(Path folder) throws IOException {
        try (Stream<Path> artifacts = Files.list(folder.resolve("repository/io/jmpi"))) {
            assertThat(artifacts.filter(artifact -> !artifact.endsWith("jmpi-parent")))
                    .hasSizeGreaterThan(10)
                    .allSatisfy(artifact -> {
                        for (String suffix : List.of(".pom", ".jar", "-sources.jar", "-javadoc.jar")) {
                            assertThat(artifact.resolve("0.1.0/" + artifact.getFileName() + "-0.1.0" + suffix))
                                    .isNotEmptyFile();
                        }
                    });
        }
    }

    private static void assertEverythingBundledHasItsLicence(Path release) throws IOException {
        List<String> rows = Files.readAllLines(release.resolve("licenses/README.md"));
        try (Stream<Path> jars = Files.list(release.resolve("lib"))) {
            assertThat(jars.map(jar -> "lib/" + jar.getFileName()).filter(jar -> !jar.startsWith("lib/jmpi-")))
                    .allMatch(jar -> rows.stream().anyMatch(row -> row.startsWith("| `" + jar + "`")));
        }
        assertThat(rows.stream()
                        .filter(row -> row.startsWith("| `"))
                        .flatMap(row -> Stream.of(
                                row.split("\\|", -1)[4].replaceAll("[` ]", "").split(",", -1))))
                .isNotEmpty()
                .allSatisfy(text -> assertThat(release.resolve(text)).exists());
    }

    /** Starts a Maven repository with links to the files of another that Maven never rewrites, to save downloads. */
    private static void linkArtifacts(Path from, Path to) throws IOException {
        if (!Files.isDirectory(from)) {
            return;
        }
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.map(from::relativize).toList()) {
                if (file.toString().matches("(?!io/jmpi/|.*SNAPSHOT).*\\.(jar|pom)")
                        && Files.isRegularFile(from.resolve(file))) {
                    Files.createDirectories(to.resolve(file).getParent());
                    Files.createSymbolicLink(to.resolve(file), from.resolve(file));
                }
            }
        }
    }

    private static String run(Path folder, String script) {
        return Job.command(Path.of("bash"), "-ec", script)
                .in(folder)
                .env("CHECKOUT", Job.CHECKOUT.toString())
                .env(
                        "MAVEN_OPTS",
                        System.getenv().getOrDefault("MAVEN_OPTS", "") + " -Dmaven.repo.local="
                                + folder.resolve("repository"))
                .env("JAVA_HOME", System.getProperty("java.home"))
                .deadline(Duration.ofMinutes(5))
                .run()
                .assertSuccess()
                .stdout();
    }
}
