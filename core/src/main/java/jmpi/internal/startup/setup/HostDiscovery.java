package jmpi.internal.startup.setup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.startup.settings.Settings;
import jmpi.internal.transport.spi.Bootstrap;
import org.jspecify.annotations.Nullable;

/** Asks every rank where it is, and checks the settings on which all must agree. */
final class HostDiscovery {
    private static final int MACHINE = 0;
    private static final int NAMESPACES = 1;
    private static final int HOST_NAME = 2;
    private static final int HEAP_BYTES = 3;
    private static final int SETTINGS = 4;

    private static final String BAD = "bad ";
    private static final String ID_KEY = "id";

    private HostDiscovery() {}

    static ProcessTable placeRanks(Bootstrap job, Settings settings) throws IOException {
        // Ranks reach each other's memory through /proc, so they must share a kernel and its views of processes and
        // users.
        String own = String.join(
                "\n",
                Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip(),
                Files.readSymbolicLink(Path.of("/proc/self/ns/pid")) + " "
                        + Files.readSymbolicLink(Path.of("/proc/self/ns/user")),
                hostName(job.rank(), settings),
                Long.toString(Runtime.getRuntime().maxMemory()),
                describe(settings));
        Oversubscription.publish(job);
        if (job.jobId() == 0 && job.rank() == 0) {
            job.publish(ID_KEY, Long.toString(ThreadLocalRandom.current().nextLong()));
        }
        KeyValueAllgather allgather = KeyValueAllgather.take(job, "host", own);
        List<String[]> fields = new ArrayList<>();
        for (String answer : allgather.answers()) {
            fields.add(answer.split("\n", SETTINGS + 1));
        }
        Map<String, Integer> hostNumbers = new LinkedHashMap<>();
        int[] hostOfAnswer = new int[fields.size()];
        long smallestHeapBytes = Long.MAX_VALUE;
        for (int index = 0; index < fields.size(); index++) {
            String[] answer = fields.get(index);
            String host = String.join(" ", answer[MACHINE], answer[NAMESPACES], answer[HOST_NAME]);
            hostNumbers.putIfAbsent(host, hostNumbers.size());
            hostOfAnswer[index] = hostNumbers.getOrDefault(host, 0);
            smallestHeapBytes = Math.min(smallestHeapBytes, Long.parseLong(answer[HEAP_BYTES]));
            if (answer[SETTINGS].startsWith(BAD)) {
                throw new StartupFailure(
                        0, "on host " + answer[HOST_NAME] + ", " + answer[SETTINGS].substring(BAD.length()));
            }
        }
        String[] first = fields.getFirst();
        String machine = fields.get(allgather.byRank()[job.rank()])[MACHINE];
        boolean eachAlone = List.of("tcp", "ucx", "mpi").contains(settings.transport());
        int[] hosts = new int[job.size()];
        String[] names = new String[job.size()];
        List<Integer> ranksOnMachine = new ArrayList<>();
        for (int rank = 0; rank < hosts.length; rank++) {
            String[] answer = fields.get(allgather.byRank()[rank]);
            if (!answer[SETTINGS].equals(first[SETTINGS])) {
                throw new StartupFailure(
                        0,
                        "the ranks' settings differ: rank 0 has " + first[SETTINGS] + " but rank " + rank + " has "
                                + answer[SETTINGS]);
            }
            hosts[rank] = eachAlone ? rank : hostOfAnswer[allgather.byRank()[rank]];
            names[rank] = answer[HOST_NAME];
            if (answer[MACHINE].equals(machine)) {
                ranksOnMachine.add(rank);
            }
        }
        if (settings.transport().equals("shm") && hostNumbers.size() > 1) {
            throw refuseShm(hosts, names);
        }
        ProcessTable processes = new ProcessTable(
                job.rank(),
                hosts,
                names,
                ranksOnMachine.size(),
                Oversubscription.areEnough(job, ranksOnMachine),
                smallestHeapBytes);
        identify(job, processes, eachAlone ? null : List.copyOf(hostNumbers.keySet()));
        return processes;
    }

    /** @param hostKeys null if each rank counts as a host of its own */
    private static void identify(Bootstrap job, ProcessTable processes, @Nullable List<String> hostKeys)
            throws IOException {
        long id = job.jobId() != 0 ? job.jobId() : Long.parseLong(job.lookUp(0, ID_KEY));
        processes.identify(
                id,
                hostKeys != null
                        ? hostKeys
                        : IntStream.range(0, job.size())
                                .mapToObj(rank -> id + " " + rank)
                                .toList());
    }

    private static StartupFailure refuseShm(int[] hosts, String[] names) {
        int other = Arrays.mismatch(hosts, new int[hosts.length]);
        return new StartupFailure(
                0,
                "JMPI_TRANSPORT=shm cannot join ranks on " + names[0] + " with ranks on " + names[other]
                        + ", which share no memory; unset it");
    }

    /** Returns the common settings, or the error if the tuning file is bad on this host, for one rank to report. */
    private static String describe(Settings settings) {
        try {
            return settings.describeCommon();
        } catch (MpiException e) {
            return BAD + String.valueOf(e.getMessage()).replace('\0', '?');
        }
    }

    private static String hostName(int rank, Settings settings) throws IOException {
        List<String> pretended = settings.pretendHosts();
        return pretended.isEmpty()
                ? Files.readString(Path.of("/proc/sys/kernel/hostname")).strip()
                : pretended.get(rank % pretended.size());
    }
}
