package jmpi.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jmpi.tests.Job;
import jmpi.tests.RunningJob;
import jmpi.tests.embedding.Guest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** Gives the variables of {@code examples/containers} to ranks in separate network, PID and mount namespaces. */
class ContainerTest {
    private static final List<String> HOSTS = List.of("a", "b", "c", "head");
    private static final String ADDRESS_OF_A = "10.77.0.2";

    @TempDir
    Path folder;

    private SshCluster cluster;
    private final Map<Integer, RunningJob> ranks = new HashMap<>();

    @BeforeEach
    void makeHosts() throws IOException {
        cluster = new SshCluster(folder);
    }

    @AfterEach
    void endHosts() {
        ranks.values().forEach(RunningJob::close);
        cluster.close();
    }

    @Test
    void theIndexedJobFormsBeforeItsNamesResolveAndHearsOfAKill() throws IOException {
        List<Object> documents = new ArrayList<>();
        new Yaml().loadAll(read("job.yaml")).forEach(documents::add);
        Object job = documents.get(1);
        Object pod = at(job, "spec", "template", "spec");
        assertThat(at(pod, "subdomain")).isEqualTo(at(documents.get(0), "metadata", "name"));
        assertThat(at(job, "spec", "completions"))
                .isEqualTo(at(job, "spec", "parallelism"))
                .isEqualTo(4);
        for (int index : List.of(2, 0, 3, 1)) {
            Map<String, String> variables = new HashMap<>();
            for (Object entry : (List<?>) at(((List<?>) at(pod, "containers")).getFirst(), "env")) {
                String source = String.valueOf(at(entry, "valueFrom"));
                variables.put(
                        (String) at(entry, "name"),
                        source.contains("job-completion-index")
                                ? Integer.toString(index)
                                : source.contains("secretKeyRef") ? "secret" : (String) at(entry, "value"));
            }
            start(index, variables, "transports", "loop");
        }
        ranks.values().forEach(rank -> assertThat(rank.readLine()).isEqualTo("started"));
        publishName(at(job, "metadata", "name") + "-0." + at(pod, "subdomain"));
        for (RunningJob rank : ranks.values()) {
            assertThat(rank.readLine()).startsWith("[tcp");
            assertThat(rank.readLine()).isEqualTo("running");
        }
        ranks.remove(2).close();
        assertSurvivorsAreTold(2);
    }

    @Test
    void theComposeFileFormsAJobThatHearsOfALostHost() throws IOException {
        Map<?, ?> services = (Map<?, ?>) at(new Yaml().load(read("compose.yaml")), "services");
        publishName((String) services.keySet().iterator().next());
        for (Object service : services.values()) {
            Map<String, String> variables = new HashMap<>();
            ((Map<?, ?>) at(service, "environment"))
                    .forEach((name, value) -> variables.put((String) name, (String) value));
            start(ranks.size(), variables, "loop");
        }
        for (RunningJob rank : ranks.values()) {
            assertThat(List.of(rank.readLine(), rank.readLine())).containsExactly("started", "running");
        }
        cluster.run("head", "ip link set to-c down");
        try (RunningJob cutOff = ranks.remove(2)) {
            assertThat(cutOff.readLine()).startsWith("PROCESS_FAILED [0");
            assertSurvivorsAreTold(2);
        }
    }

    /** Ranks 1 and 2 still reach rank 0, so only the transport can notice. Their data is never acknowledged. */
    @Test
    void aLinkThatIsCutBetweenTwoRanksIsNoticed() throws IOException {
        for (int index = 0; index < 3; index++) {
            start(
                    index,
                    Map.of(
                            "JMPI_RENDEZVOUS",
                            ADDRESS_OF_A + ":7000",
                            "JMPI_TOKEN",
                            "secret",
                            "JMPI_SIZE",
                            "3",
                            "JMPI_RANK",
                            "" + index,
                            "JMPI_LINK_TIMEOUT",
                            "3"),
                    "loop");
        }
        for (RunningJob rank : ranks.values()) {
            assertThat(List.of(rank.readLine(), rank.readLine())).containsExactly("started", "running");
        }
        cluster.run("head", "bridge link set dev to-b isolated on && bridge link set dev to-c isolated on");
        assertThat(List.of(ranks.get(1).readLine(), ranks.get(2).readLine()))
                .allMatch(line -> line.startsWith("PROCESS_FAILED"));
    }

    private void assertSurvivorsAreTold(int victim) {
        for (RunningJob survivor : ranks.values()) {
            assertThat(survivor.readLine()).startsWith("PROCESS_FAILED [" + victim + "]");
            survivor.await().assertSuccess();
        }
    }

    private void start(int index, Map<String, String> variables, String... actions) {
        List<String> arguments = new ArrayList<>(List.of("announce"));
        arguments.addAll(List.of(actions));
        // Names come from the cluster's file alone, so that no query leaves it.
        Job job = Job.java(Guest.class, arguments.toArray(String[]::new))
                .options(
                        "-XX:TieredStopAtLevel=1",
                        "-Djdk.net.hosts.file=/etc/hosts",
                        "-Dsun.net.inetaddr.negative.ttl=0")
                .env("JMPI_UCX_HOME", folder.toString());
        variables.forEach(job::env);
        ranks.put(index, cluster.on(HOSTS.get(index), job).start());
    }

    private void publishName(String name) throws IOException {
        Files.writeString(folder.resolve("hosts"), ADDRESS_OF_A + " " + name + "\n", StandardOpenOption.APPEND);
    }

    private static String read(String file) throws IOException {
        return Files.readString(Job.CHECKOUT.resolve("examples/containers").resolve(file));
    }

    private static Object at(Object node, String... keys) {
        Object found = node;
        for (String key : keys) {
            found = ((Map<?, ?>) found).get(key);
        }
        return found;
    }
}
