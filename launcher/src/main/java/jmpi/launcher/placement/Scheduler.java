package jmpi.launcher.placement;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the hosts that Slurm, PBS, LSF or Grid Engine has given this job. */
public final class Scheduler {
    private Scheduler() {}

    public static Optional<HostList> allocation(Map<String, String> environment) throws IOException {
        if (Slurm.hasAllocation(environment)) {
            return Optional.of(Slurm.allocation(environment));
        }
        // These two files have a line for each slot.
        for (String variable : List.of("PBS_NODEFILE", "LSB_DJOB_HOSTFILE")) {
            if (environment.get(variable) instanceof String file) {
                return Optional.of(HostParser.readFile(file));
            }
        }
        if (environment.get("LSB_MCPU_HOSTS") instanceof String pairs) {
            return Optional.of(HostParser.parseList(
                    "LSB_MCPU_HOSTS",
                    pairs.strip().replaceAll("(\\S+)\\s+(\\S+)\\s*", "$1:$2,").replaceFirst(",$", "")));
        }
        if (environment.get("LSB_HOSTS") instanceof String slots) {
            return Optional.of(HostParser.parseList("LSB_HOSTS", slots.strip().replaceAll("\\s+", ",")));
        }
        // A line is a host, its slots, the queue and a binding.
        return Optional.ofNullable(environment.get("PE_HOSTFILE"))
                .map(file -> HostParser.readFile(file, line -> line.replaceFirst("^(\\S+) (\\S+).*", "$1:$2")));
    }
}
