package jmpi.tests.launcher;

import static jmpi.tests.launcher.Programs.assertImbPassed;
import static jmpi.tests.launcher.Programs.assertOneMessage;
import static jmpi.tests.launcher.Programs.assertPrints;
import static jmpi.tests.launcher.Programs.rankPids;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.RunningJob;
import jmpi.tests.RunsInBackground;
import jmpi.tests.recovery.Family;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs on several hosts, through real sshd, with UCX over TCP between them. */
@RunsInBackground
class SshTest {
    private static final String[] WHERE = {"sh", "-c", "echo $PMI_RANK $(hostname)"};

    private final Path folder;
    private final SshCluster cluster;

    SshTest(@TempDir Path folder) throws IOException {
        this.folder = folder;
        this.cluster = new SshCluster(folder);
    }

    @AfterEach
    void stopCluster() {
        cluster.close();
    }

    @Test
    void imbUsesSharedMemoryInsideHostsAndTcpBetween() {
        Job job = Job.jmpirun("-H a:2,b:2 jmpi-imb -check -npmin 4 -iter 2 -msglog 0:18".split(" "));
        JobResult result = cluster.onHead(job).env("JMPI_STATS", "1").run();
        assertImbPassed(result);
        assertThat(result.stderr().lines()).hasSize(4).allMatch(line -> line.matches(".*transports=\\[shm, tcp].*"));
    }

    /** Each host has the same container bridge, and an address that leads nowhere. */
    @Test
    void ranksFindTheAddressThatWorksWhichIsIpv6() {
        for (String host : List.of("a", "b")) {
            int number = host.equals("a") ? 1 : 2;
            cluster.run(host, """
                ip link add docker0 type bridge && ip address add 172.17.0.1/16 dev docker0 && ip link set docker0 up &&
                ip link add dead type veth peer name end && ip address add 10.88.0.%d/24 dev dead &&
                ip link set dead up && ip link set end up &&
                ip link add six link eth0 type macvlan && ip address add fd77::%d/64 dev six nodad && ip link set six up
                """.formatted(number, number));
        }
        Job job = Job.jmpirun("-H a:3,b:2 jmpi-imb -check -npmin 5 -iter 2 -msglog 0:10 Alltoall".split(" "));
        assertImbPassed(
                cluster.onHead(job).env("JMPI_INTERFACE", "docker0,dead,six").run());
        assertImbPassed(cluster.onHead(
                        Job.jmpirun("-H a:3,b:2 jmpi-imb -check -npmin 5 -iter 2 -msglog 0:10 Alltoall".split(" ")))
                .run());
    }

    @Test
    void ranksGoWhereTheHostfileSays() throws IOException {
        Path file = Files.writeString(folder.resolve("my hosts"), "\uFEFFa slots=2\r\n\r\nhead # no agent\r\nb:1\r\n");
        assertPrints(cluster.onHead(Job.jmpirun(WHERE).options("-f", file.toString())), "0 a", "1 a", "2 head", "3 b");
    }

    @Test
    void agentsStartEachOtherAndPassInputOn() {
        Job job = Job.jmpirun("sh", "-c", "echo $(hostname) ${SSH_CLIENT%% *} $(wc -c)")
                .options("-H", "a,b,c", "--fan-out", "1")
                .stdin("x".repeat(300_000));
        assertPrints(cluster.onHead(job), "a 10.77.0.1 300000", "b 10.77.0.2 0", "c 10.77.0.3 0");
    }

    @Test
    void aSourceFileRunsOnATreeOfHosts() {
        JobResult result = cluster.onHead(Job.jmpirun("-H a,b,c,head --fan-out 1 examples/Pi.java".split(" ")))
                .run();
        assertThat(result.assertSuccess().stdout()).startsWith("pi is about 3.14159");
    }

    @Test
    void argumentsAndVariablesArriveUnchanged() {
        String awkward = "a  'b' \"c\" $HOME `id` \\ ; *";
        String script = "printf '%s|%s|%s|%s\\n' \"$0\" \"$1\" \"$V\" \"$PWD\"";
        Job job = Job.jmpirun(
                "-H", "a", "-x", "V=" + awkward, "-wdir", folder.toString(), "sh", "-c", script, awkward, "");
        assertPrints(cluster.onHead(job), awkward + "||" + awkward + "|" + folder);
    }

    @Test
    void severalProgramsFormOneJob() {
        Job job = Job.jmpirun("-H", "b:2", "-cp", Programs.CLASSES, Programs.REPORT, "args", "x")
                .options("-H", "a", "-cp", Programs.CLASSES, Programs.REPORT, "size", ":");
        assertPrints(cluster.onHead(job), "0 3", "1 [x]", "2 [x]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ip address flush eth0 | 1 | cannot start jmpi on host b: ssh exited with status 255",
                "mount -t tmpfs tmpfs bin | 1 | Install jmpi in the same place on every host",
                "for jdk in /usr/lib/jvm /opt \"$HOME\" \"$JDK\"; do mount -t tmpfs tmpfs \"$jdk\"; done; true | 1 | jmpi needs JDK 25",
                "mount -t tmpfs tmpfs tests/target/test-classes | 1 | on host b, the JVM cannot start the program"
            })
    void aHostThatCannotRunTheJobIsNamed(String damage, int status, String message) {
        cluster.run("b", "JDK='" + System.getProperty("java.home") + "'; " + damage);
        try (RunningJob job =
                cluster.onHead(Programs.report("size").options("-H", "a,b")).start()) {
            JobResult result = job.await();
            assertOneMessage(result, status, message);
            assertThat(result.stderr()).contains("host b");
            job.await("all hosts to be clean", cluster::isClean);
        }
    }

    @Test
    void anotherVersionIsNamed() throws IOException {
        Path script = Files.createDirectory(folder.resolve("bin")).resolve("jmpirun");
        Files.writeString(script, "#!/bin/sh\necho Welcome\necho @jmpi-agent 0.0.9\nread line\n")
                .toFile()
                .setExecutable(true);
        Job job = Job.jmpirun(WHERE).options("-H", "b", "--prefix", folder.toString());
        assertOneMessage(cluster.onHead(job).run(), 1, "host b has jmpi 0.0.9");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "b | Misbehave hang | 137 | on host b was killed by SIGKILL",
                "b | JmpiRun --agent | 1 | lost the agent on host b"
            })
    void aKilledProcessEndsTheJobEverywhere(String host, String victim, int status, String message) {
        try (RunningJob job = hangingJob()) {
            cluster.find(host, victim).destroyForcibly();
            assertOneMessage(job.await(), status, message);
            job.await("all hosts to be clean", cluster::isClean);
        }
    }

    @Test
    void aKilledLauncherLeavesNothing() {
        try (RunningJob job = hangingJob()) {
            job.handle().children().forEach(ProcessHandle::destroyForcibly);
            job.await("all hosts to be clean", cluster::isClean);
        }
    }

    /** The sshd of a host that is cut off keeps its session until TCP gives up. */
    @Test
    void aCutLinkEndsTheJobOnBothSides() {
        try (RunningJob job = hangingJob("--link-timeout", "10")) {
            cluster.run("head", "ip link set to-b nomaster");
            assertOneMessage(job.await(), 1, "lost host b: nothing was heard from it for 10 s");
            job.await(
                    "all hosts to be clean",
                    () -> cluster.isClean("a")
                            && cluster.isClean("head")
                            && cluster.hasNoFiles("b")
                            && cluster.processesOn("b").stream()
                                    .allMatch(process ->
                                            SshCluster.commandOf(process).startsWith("sshd")));
        }
    }

    /** The host's ranks are cut off, and not killed, so no socket closes. */
    @Test
    void underKeepGoingTheOthersOutliveALostHost() {
        Job job = Job.jmpirun(
                "--keep-going --link-timeout 10 -H b:2,a:3 core/src/test/java/jmpi/faults/MixedTraffic.java 1 2 by-others"
                        .split(" "));
        try (RunningJob running = cluster.onHead(job).start()) {
            IntStream.range(0, 5).forEach(_ -> running.readUntil("running"));
            cluster.run("head", "ip link set to-b nomaster");
            JobResult result = running.await().assertSuccess();
            assertThat(result.lines().stream()
                            .filter(line -> line.contains("survivors"))
                            .distinct())
                    .singleElement()
                    .asString()
                    .endsWith("survivors [2, 3, 4]");
            assertThat(result.stderr()).contains("lost host b", "goes on without ranks 0-1");
        }
    }

    @Test
    void aJobOnOneHostSpawnsOnOthers() {
        Job job = Job.of(2, Family.class, "exchange", "-H", "a,b:2", "java", Family.class.getName(), "exchange")
                .options("-H", "a:2");
        assertThat(cluster.onHead(job).run().assertSuccess().lines()).hasSize(5).containsOnly("5 ranks by [shm, tcp]");
    }

    /** A stopped JVM is as silent as one in a long garbage collection. */
    @Test
    void aSilentRankEndsNothing() {
        String script = "(sleep 12; kill -CONT $$) & kill -STOP $$; echo $PMI_RANK";
        assertPrints(cluster.onHead(Job.jmpirun("-H", "a,b", "--link-timeout", "10", "sh", "-c", script)), "0", "1");
    }

    @Test
    void aStallReportNamesHosts() {
        try (RunningJob job = cluster.onHead(
                        Job.of(2, Stall.class, "cycle").options("-H", "a,b", "--stall-timeout", "1"))
                .start()) {
            job.awaitError("rank 1 on b: in recv, for a message from rank 0 with tag 8");
        }
    }

    @Test
    void dockersBridgeIsLeftOut() {
        addDeadEnds("docker0");
        assertPrints(cluster.onHead(Programs.report("size").options("-H", "a,b")), "0 2", "1 2");
        cluster.onHead(Job.jmpirun("-H", "a,b", "examples/Ring.java")).run().assertSuccess();
    }

    @Test
    void aDeadEndIsPassedOverUnlessItIsTheUsersChoice() {
        addDeadEnds("dead0");
        cluster.onHead(Job.jmpirun("-H", "a,b", "examples/Ring.java")).run().assertSuccess();
        JobResult chosen = cluster.onHead(Job.jmpirun("-H", "a,b", "--link-timeout", "4", "examples/Ring.java"))
                .env("JMPI_INTERFACE", "dead0")
                .run();
        assertThat(chosen.assertStatus(1).stderr()).contains("cannot be reached", "JMPI_INTERFACE");
    }

    private void addDeadEnds(String name) {
        for (String host : List.of("a", "b")) {
            cluster.run(
                    host,
                    "ip link add %1$s up type veth peer name guest && ip link set guest up && ip address add 172.17.0.%2$d/16 dev %1$s"
                            .formatted(name, host.equals("a") ? 1 : 2));
        }
    }

    private RunningJob hangingJob(String... options) {
        RunningJob job = cluster.onHead(Job.of(4, Misbehave.class, "hang")
                        .options("-H", "a:2,b:2")
                        .options(options))
                .start();
        rankPids(job, 4);
        assertThat(cluster.hasNoFiles("b")).isFalse();
        return job;
    }
}
