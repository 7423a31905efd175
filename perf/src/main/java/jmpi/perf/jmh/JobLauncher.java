package jmpi.perf.jmh;

import java.io.File;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import jmpi.perf.util.Installation;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.profile.ExternalProfiler;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.Result;

/**
 * Puts {@code jmpirun} in front of a fork's command line. It measures nothing: a profiler is just the one thing that
 * JMH lets do so with the trial's parameters in hand.
 */
public final class JobLauncher implements ExternalProfiler {
    private final String hosts;

    /** Takes a list for {@code jmpirun -H}, or nothing. */
    public JobLauncher(String hosts) {
        this.hosts = hosts;
    }

    @Override
    public Collection<String> addJVMInvokeOptions(BenchmarkParams parameters) {
        String ranks = parameters.getParam("ranks");
        if (ranks == null) {
            return List.of();
        }
        List<String> partner = new ArrayList<>(List.of(parameters.getJvm()));
        partner.addAll(parameters.getJvmArgs());
        partner.addAll(addJVMOptions(parameters));
        partner.addAll(List.of("-cp", Installation.classPath(), Partner.class.getName()));
        partner.addAll(Trial.of(parameters).words());
        List<String> command = new ArrayList<>(List.of(
                Installation.home().resolve("libexec/jmh-job").toString(),
                ranks,
                parameters.getParam("transport").toLowerCase(Locale.ROOT),
                hosts,
                Integer.toString(partner.size())));
        command.addAll(partner);
        return command;
    }

    @Override
    public Collection<String> addJVMOptions(BenchmarkParams parameters) {
        return List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow");
    }

    @Override
    public void beforeTrial(BenchmarkParams parameters) {}

    @Override
    public Collection<Result<?>> afterTrial(BenchmarkResult result, long pid, File out, File err) {
        return List.of();
    }

    @Override
    public boolean allowPrintOut() {
        return true;
    }

    @Override
    public boolean allowPrintErr() {
        return true;
    }

    @Override
    public String getDescription() {
        return "Starts a fork as rank 0 of a job";
    }
}
