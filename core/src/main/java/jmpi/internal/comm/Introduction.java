package jmpi.internal.comm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.base.process.ProcessGroup;
import jmpi.internal.base.process.ProcessId;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.engine.context.ContextIds;
import jmpi.internal.startup.pmi.PmiLine;
import jmpi.internal.startup.runtime.RankRuntime;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.NetworkTransport;

/**
 * Makes an inter-communicator of two groups whose processes may never have met.
 *
 * <ol>
 *   <li>The leaders name their groups' members and agree on an id. Within one job, that is all.
 *   <li>Every rank says where it runs. The others set numbers aside for its job, and open a network if they need one.
 *   <li>Every rank gives its addresses, and the numbers by which it will know the others.
 *   <li>Every rank confirms that it has added them, so that no packet comes from a stranger.
 * </ol>
 */
public final class Introduction {
    private static final String NO_ADDRESS = "-";

    private record Place(int jobSize, String jobName, String hostKey, String hostName, String settings) {
        static Place parse(String line) {
            List<String> fields = PmiLine.split(line);
            return new Place(
                    Integer.parseInt(fields.get(0)), fields.get(1), fields.get(2), fields.get(3), fields.get(4));
        }

        String line() {
            return PmiLine.join(List.of(Integer.toString(jobSize), jobName, hostKey, hostName, settings));
        }
    }

    /** @param serialId the id if both groups are of one job, and otherwise {@code randomId} */
    private record Members(long serialId, long randomId, List<ProcessId> processes) {
        static Members parse(String text) {
            long[] words =
                    Stream.of(text.split(" ", 0)).mapToLong(Long::parseLong).toArray();
            return new Members(
                    words[0],
                    words[1],
                    IntStream.range(1, words.length / 2)
                            .mapToObj(i -> new ProcessId(words[2 * i], (int) words[2 * i + 1]))
                            .toList());
        }

        String text() {
            return serialId + " " + randomId
                    + processes.stream()
                            .map(process -> " " + process.job() + " " + process.rank())
                            .collect(Collectors.joining());
        }
    }

    private final CommImpl local;
    private final RankRuntime runtime;
    private final Transports transports;
    private final ProcessTable processes;
    private final GroupExchange exchange;
    private final List<ProcessId> own;

    private Introduction(CommImpl local, int leader, LeaderLink link) {
        this.local = local;
        this.runtime = local.runtime;
        this.transports = runtime.transports;
        this.processes = transports.processes();
        this.exchange = new GroupExchange(local, leader, link);
        this.own = IntStream.of(local.context.peers()).mapToObj(processes::idOf).toList();
    }

    /** All ranks of both groups call it, having entered the guard. Only the leader's link is used, and then closed. */
    public static CommImpl run(CommImpl local, int leader, LeaderLink link) {
        try (link) {
            return new Introduction(local, ArgumentChecks.checkRank("root", leader, local.size()), link).run();
        }
    }

    private CommImpl run() {
        ContextIds ids = runtime.engine.ids();
        Members proposed = new Members(ids.propose(), ContextIds.drawRandom(), own);
        Members remote = Members.parse(exchange.betweenLeaders(
                proposed::text,
                text -> {
                    Members theirs = Members.parse(text);
                    return new Members(
                                    Math.max(proposed.serialId, theirs.serialId),
                                    Math.max(proposed.randomId, theirs.randomId),
                                    theirs.processes)
                            .text();
                },
                text -> isOneJob(Members.parse(text).processes)));
        Set<ProcessId> members = Set.copyOf(own);
        if (remote.processes.stream().filter(members::contains).findFirst().orElse(null) instanceof ProcessId common) {
            throw new MpiException(
                    MpiException.Reason.RANK,
                    "the two groups must be apart, but both have " + processes.nameOf(processes.peerOf(common)));
        }
        boolean isOneJob = isOneJob(remote.processes);
        if (!isOneJob) {
            ids.spanJobs();
            meet(remote.processes);
        }
        return InterCommFactory.of(
                local,
                isOneJob ? remote.serialId : remote.randomId,
                local.group(),
                new ProcessGroup(
                        remote.processes.stream().mapToInt(processes::peerOf).toArray(), processes.self()));
    }

    private boolean isOneJob(List<ProcessId> remote) {
        return Stream.concat(own.stream(), remote.stream()).allMatch(process -> process.job() == processes.jobId());
    }

    private void meet(List<ProcessId> remote) {
        List<Place> places = exchange.amongAll(attempt(() -> ownPlace().line()), false).stream()
                .map(Place::parse)
                .toList();
        List<String> addresses = exchange.amongAll(attempt(() -> prepare(remote, places)), false);
        var _ = exchange.amongAll(
                attempt(() -> {
                    for (int member = 0; member < remote.size(); member++) {
                        add(remote.get(member), places.get(member), PmiLine.split(addresses.get(member)));
                    }
                    return "added";
                }),
                true);
    }

    private Place ownPlace() {
        if (!processes.canMeetOtherJobs()) {
            throw new MpiException(
                    MpiException.Reason.STATE, "the ranks of Mpi.run cannot meet those of another job; use Mpi.join");
        }
        int number = runtime.launcher.spawnNumber();
        return new Place(
                processes.worldSize(),
                number == 0 ? "job %04x".formatted((short) processes.jobId()) : "spawned job " + number,
                processes.ownHostKey(),
                processes.hostName(processes.self()),
                runtime.settings.describeCommon());
    }

    /** Returns this rank's two addresses, its network's name, and then each remote job's id and first peer number. */
    private String prepare(List<ProcessId> remote, List<Place> places) throws IOException {
        Place here = ownPlace();
        Map<Long, Integer> firstPeers = new HashMap<>();
        for (int member = 0; member < remote.size(); member++) {
            Place place = places.get(member);
            if (!place.settings.equals(here.settings)) {
                throw new MpiException(
                        MpiException.Reason.SETTING,
                        "the jobs' settings differ: " + here.jobName + " has " + here.settings + " but " + place.jobName
                                + " has " + place.settings);
            }
            firstPeers.put(
                    remote.get(member).job(),
                    processes.addJob(remote.get(member).job(), place.jobSize, place.jobName));
        }
        if (transports.network() == null && places.stream().anyMatch(place -> !place.hostKey.equals(here.hostKey))) {
            if (runtime.settings.transport().equals("shm")) {
                throw new MpiException(
                        MpiException.Reason.SETTING,
                        "JMPI_TRANSPORT=shm cannot join ranks that share no memory; unset it");
            }
            requireNonNull(transports.networkOpener).openNetwork(transports);
            runtime.engine.onNetworkOpened(transports);
        }
        List<String> fields = new ArrayList<>(List.of(
                transports.hostTransport().address(),
                transports.network() instanceof NetworkTransport network ? network.address() : NO_ADDRESS,
                transports.network() instanceof NetworkTransport network ? network.name() : NO_ADDRESS));
        firstPeers.forEach((job, first) -> fields.addAll(List.of("job " + job, first.toString())));
        return PmiLine.join(fields);
    }

    private void add(ProcessId process, Place place, List<String> fields) throws IOException {
        if (processes.peerOf(process) != ProcessTable.UNKNOWN) {
            return;
        }
        int ownNumber = Integer.parseInt(fields.get(fields.indexOf("job " + processes.jobId()) + 1)) + runtime.rank;
        int peer = processes.addJob(process.job(), place.jobSize, place.jobName) + process.rank();
        if (place.hostKey.equals(processes.ownHostKey())) {
            transports.hostTransport().addPeer(peer, fields.get(0), ownNumber);
        } else if (!requireNonNull(transports.network()).name().equals(fields.get(2))) {
            throw new MpiException(
                    MpiException.Reason.SETTING,
                    "of the hosts " + place.hostName + " and " + processes.hostName(processes.self())
                            + ", one uses RDMA and the other TCP; set UCX_TLS=tcp in both jobs to have them use TCP");
        } else {
            requireNonNull(transports.network()).addPeer(peer, fields.get(1), ownNumber);
        }
        runtime.engine.onPeerAdded(processes.add(process, processes.hostWithKey(place.hostKey), place.hostName));
    }

    private interface Step {
        String run() throws IOException;
    }

    private String attempt(Step step) {
        try {
            return step.run();
        } catch (MpiException e) {
            return GroupExchange.textOf(e);
        } catch (IOException e) {
            return GroupExchange.textOf(new MpiException(
                    MpiException.Reason.SYSTEM,
                    "on host " + processes.hostName(processes.self()) + ", a rank cannot reach the other group: "
                            + e.getMessage()));
        }
    }
}
