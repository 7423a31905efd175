package jmpi.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jmpi.tests.Job;
import jmpi.tests.Needs;
import jmpi.tests.RunningJob;

/** Hosts with a real sshd each, on a private network. Jobs are started on {@code head}, which has the switch. */
final class SshCluster implements AutoCloseable {
    private static final String HEAD = "head";
    private static final List<String> NAMES = List.of(HEAD, "a", "b", "c");

    private final Path folder;
    private final Map<String, RunningJob> hosts = new LinkedHashMap<>();

    SshCluster(Path folder) throws IOException {
        this.folder = folder;
        Needs.program("sshd");
        Needs.toRun("root, to make hosts of namespaces", "unshare", "--net");
        Job.command(Needs.program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", folder + "/key")
                .run()
                .assertSuccess();
        Files.write(
                folder.resolve("hosts"),
                NAMES.stream().map(name -> addressOf(name) + " " + name).toList());
        for (String name : NAMES) {
            hosts.put(
                    name,
                    Job.command(Job.CHECKOUT.resolve("dev/ssh-host"), folder.toString(), name)
                            .start());
            assertThat(hosts.get(name).readLine()).isEqualTo("ready");
            if (name.equals(HEAD)) {
                run(HEAD, "ip link add eth0 type bridge");
            } else {
                Job.command(
                                Path.of("ip"),
                                "link add %s netns %d type veth peer name eth0 netns %d"
                                        .formatted(
                                                "to-" + name,
                                                initOf(HEAD).pid(),
                                                initOf(name).pid())
                                        .split(" "))
                        .run()
                        .assertSuccess();
                run(HEAD, "ip link set to-" + name + " master eth0 up");
            }
            run(name, "ip address add " + addressOf(name) + "/24 dev eth0 && ip link set eth0 up");
        }
    }

    /** Makes the job start on the head, and find no UCX. */
    Job onHead(Job job) {
        return on(HEAD, job).env("TMPDIR", folder.resolve(HEAD).toString()).env("JMPI_UCX_HOME", folder.toString());
    }

    String run(String host, String script) {
        return on(host, Job.command(Path.of("sh"), "-c", script))
                .run()
                .assertSuccess()
                .stdout();
    }

    /** Returns the host's processes, but for its init and its listening sshd. */
    List<ProcessHandle> processesOn(String host) {
        return initOf(host)
                .descendants()
                .filter(process ->
                        Programs.isRunning(process.pid()) && !commandOf(process).contains("[listener]"))
                .toList();
    }

    /** Returns the host's first process whose command line ends with {@code text}. */
    ProcessHandle find(String host, String text) {
        return processesOn(host).stream()
                .filter(process -> commandOf(process).strip().endsWith(text))
                .findFirst()
                .orElseThrow();
    }

    boolean isClean(String host) {
        return processesOn(host).isEmpty() && hasNoFiles(host);
    }

    boolean isClean() {
        return NAMES.stream().allMatch(this::isClean);
    }

    boolean hasNoFiles(String host) {
        return folder.resolve(host).toFile().list().length == 0;
    }

    @Override
    public void close() {
        hosts.values().forEach(RunningJob::close);
    }

    static String commandOf(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"))
                    .replace('\0', ' ');
        } catch (IOException hasExited) {
            return "";
        }
    }

    Job on(String host, Job job) {
        return job.under("nsenter", "--target=" + initOf(host).pid(), "--net", "--uts", "--mount", "--pid", "--wd");
    }

    private ProcessHandle initOf(String host) {
        return hosts.get(host).handle().children().findFirst().orElseThrow();
    }

    private static String addressOf(String name) {
        return "10.77.0." + (NAMES.indexOf(name) + 1);
    }
}
