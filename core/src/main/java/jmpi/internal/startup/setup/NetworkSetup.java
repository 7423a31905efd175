package jmpi.internal.startup.setup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Optional;
import java.util.ServiceLoader;
import jmpi.ffi.ThisProcess;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.startup.settings.Settings;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.Bootstrap;
import jmpi.internal.transport.spi.NetworkTransport;
import jmpi.internal.transport.spi.PinBudget;
import jmpi.internal.transport.spi.RdmaDevice;
import jmpi.internal.transport.spi.TransportOptions;

/**
 * Chooses and opens the transport between hosts. Unless the user has chosen, that is UCX if all ranks have RDMA, the
 * site's MPI on a {@link SiteFabric}, and otherwise TCP.
 */
record NetworkSetup(Bootstrap job, Settings settings, TransportOptions options) implements Transports.NetworkOpener {
    private static final String UCX = "ucx";
    private static final String TCP = "tcp";
    private static final String FAILED = "failed ";
    private static final String FELL_BACK = ";fell back";
    private static final String OVERRODE = ";overrode a setting";

    /** What one rank has opened, and why it has no RDMA if it was expected to. */
    private record Opened(NetworkTransport network, Optional<String> fallbackReason) {
        /** Also says which notes this rank has for the user, so that each is printed once. */
        String outcome() {
            return network.name()
                    + (fallbackReason.isPresent() ? FELL_BACK : "")
                    + (network.overriddenSetting().isPresent() ? OVERRODE : "");
        }
    }

    private interface Opening {
        Opened run() throws IOException;
    }

    /** The opening of one rank, and the outcomes of all. */
    private record Round(Opened own, KeyValueAllgather outcomes) {}

    static NetworkTransport.Provider provider(String name) throws IOException {
        for (NetworkTransport.Provider provider :
                ServiceLoader.load(NetworkTransport.Provider.class, NetworkSetup.class.getClassLoader())) {
            if (provider.name().equals(name)) {
                return provider;
            }
        }
        throw TransportSetup.missing(name);
    }

    @Override
    public void openNetwork(Transports transports) throws IOException {
        transports.hostTransport().prepareForNetwork();
        use(openBest(transports), transports);
    }

    /** Every rank must call it. */
    void openForJob(Transports transports) throws IOException {
        Round round = agree("network", () -> openBest(transports), transports.processes());
        Opened first = round.own;
        if (round.outcomes.firstRank(answer -> answer.startsWith(UCX)) >= 0
                && round.outcomes.firstRank(answer -> answer.startsWith(TCP)) >= 0) {
            round = agree("fallback", () -> withTcp(first, transports), transports.processes());
        }
        String advice = job.network() == null && settings.transport().equals("auto") ? siteFabricAdvice() : "";
        if (round.outcomes.firstRank(answer -> answer.contains(FELL_BACK)) == job.rank()) {
            System.err.println("jmpi: using TCP instead of RDMA, because on host "
                    + transports.processes().hostName(job.rank()) + " " + round.own.fallbackReason.orElseThrow()
                    + advice);
        } else if (job.rank() == 0 && round.own.network.name().equals(UCX) && !advice.isEmpty()) {
            System.err.println("jmpi: using UCX's plain verbs (UCX_TLS=all silences this)" + advice);
        }
        if (round.outcomes.firstRank(answer -> answer.contains(OVERRODE)) == job.rank()) {
            System.err.println(
                    "jmpi: ignoring " + round.own.network.overriddenSetting().orElseThrow());
        }
        use(round.own, transports);
    }

    private static String siteFabricAdvice() {
        return SiteFabric.find() instanceof String fabric ? ". On " + fabric + ", " + SiteFabric.REMEDY : "";
    }

    private Opened openBest(Transports transports) throws IOException {
        if (settings.transport().equals("mpi")
                || (settings.transport().equals("auto") && job.network() != null && SiteFabric.find() != null)) {
            if (!(job.network() instanceof NetworkTransport.Provider nativeMpi)) {
                throw new IOException("JMPI_TRANSPORT=mpi needs a job that Mpi.init or NativeComm.join has formed");
            }
            return open(nativeMpi, transports);
        }
        if (!settings.transport().equals("auto")) {
            return open(provider(settings.transport()), transports);
        }
        Optional<String> reason = Optional.empty();
        NetworkTransport.Provider ucx = null;
        try {
            ucx = provider(UCX);
            reason = ucx.whyUnsuited();
            if (reason.isEmpty()) {
                return open(ucx, transports);
            }
        } catch (IOException e) {
            if (ucx != null && ucx.isDemanded()) {
                throw e;
            }
            // A missing UCX jar counts as the user's choice of TCP, so it causes no warning.
            reason = ucx == null ? reason : Optional.ofNullable(e.getMessage());
        }
        return new Opened(open(provider(TCP), transports).network, reason.filter(text -> !text.isEmpty()));
    }

    /** For a job in which only some hosts have RDMA. */
    private Opened withTcp(Opened first, Transports transports) throws IOException {
        if (first.network.name().equals(TCP)) {
            return new Opened(
                    first.network,
                    first.fallbackReason.or(() -> Optional.of("there is no RDMA, though other hosts have it")));
        }
        first.network.close();
        return open(provider(TCP), transports);
    }

    private Opened open(NetworkTransport.Provider provider, Transports transports) throws IOException {
        NetworkTransport network = provider.open(job, transports.processes(), options, transports.resources());
        return new Opened(network, network.fallbackReason());
    }

    /** Opens a network and gathers all ranks' outcomes. If any rank failed, all throw {@link StartupFailure}. */
    private Round agree(String question, Opening opening, ProcessTable processes) throws IOException {
        Opened own = null;
        String outcome;
        try {
            own = opening.run();
            outcome = own.outcome();
        } catch (IOException e) {
            outcome = FAILED + ThisProcess.explain(e);
        }
        try {
            KeyValueAllgather outcomes = KeyValueAllgather.take(job, question, outcome);
            int failed = outcomes.firstRank(answer -> answer.startsWith(FAILED));
            if (failed >= 0) {
                throw new StartupFailure(
                        failed,
                        "on host " + processes.hostName(failed) + ", "
                                + outcomes.answerOf(failed).substring(FAILED.length()));
            }
            return new Round(requireNonNull(own), outcomes);
        } catch (Throwable e) {
            if (own != null && !job.isLaunched()) {
                own.network.close();
            }
            throw e;
        }
    }

    private void use(Opened opened, Transports transports) {
        PinBudget budget = options.pinBudget();
        boolean isBounded =
                budget.isGiven() || (opened.network.device() instanceof RdmaDevice device && device.pinsPerPage() > 0);
        transports.useNetwork(opened.network, isBounded ? budget.bytes() : Long.MAX_VALUE, settings.maxCacheEntries());
        transports.fallbackReason = opened.fallbackReason;
    }
}
