package jmpi.ucx;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import jmpi.ffi.ProcessStatus;
import jmpi.ffi.ucx.UcpContext;
import jmpi.ffi.ucx.UcpContext.Resource;
import jmpi.ffi.ucx.Ucx;
import jmpi.internal.transport.spi.PinBudget;
import jmpi.internal.transport.spi.TransportOptions;

/**
 * UCX with its devices opened: RDMA where there is a device and enough memory may be pinned, else TCP.
 *
 * @param plan empty without RDMA
 */
record Fabric(
        Ucx ucx,
        UcpContext context,
        List<Resource> resources,
        PinBudget budget,
        Optional<RdmaPlan> plan,
        Optional<String> fallbackReason) {
    static final Path RDMA_DEVICES = Path.of("/sys/class/infiniband");
    private static final Pattern RDMA_TRANSPORT = Pattern.compile("(rc|dc|ud|gga)(_.*)?|srd");

    private static final long POLL_PERIOD_NS = 20_000;

    /** What loading UCX and opening one interface takes. */
    private static final int LEAST_DESCRIPTORS = 12;

    /** UCX's settings belong to the process, so the ranks in one JVM take turns. */
    static synchronized Fabric open(TransportOptions options, int ranks) throws IOException {
        OpenFiles.require(LEAST_DESCRIPTORS);
        Ucx ucx = Ucx.load(options.ucxHome());
        ucx.setDefaults(UcxDefaults.forContext());
        Map<String, String> inForce = ucx.settings();
        if (inForce.getOrDefault("LOG_FILE", "").isEmpty()) {
            ucx.logToStandardError();
        }
        ucx.setDefaults(UcxDefaults.forTcp(inForce));
        Map<String, String> overrides = Interfaces.chosen(options.interfaces(), RDMA_DEVICES);
        boolean choseDevices = !overrides.isEmpty() || !"all".equals(inForce.get("NET_DEVICES"));
        UcpContext context = start(ucx, ranks, overrides);
        if (!choseDevices) {
            overrides = Interfaces.withoutHostOnlyBridges(context.resources());
            if (!overrides.isEmpty()) {
                context.close();
                context = start(ucx, ranks, overrides);
            }
        }
        boolean isUsersChoice = choseDevices || !UcxDefaults.TRANSPORTS.equals(inForce.get("TLS"));
        Fabric all = new Fabric(
                ucx,
                context,
                context.resources(),
                options.pinBudget(),
                Optional.empty(),
                isUsersChoice ? Optional.empty() : Optional.of(whyNoRdma(RDMA_DEVICES)));
        return all.rdma().isEmpty()
                ? all
                : all.withinBudget(
                        ranks,
                        List.of(inForce.getOrDefault("TLS", "").split(",", -1)).contains("tcp"));
    }

    List<Resource> rdma() {
        return resources.stream().filter(Fabric::isRdma).toList();
    }

    boolean hasTcp() {
        return resources.stream().anyMatch(resource -> resource.transport().equals("tcp"));
    }

    /** Tells whether packets go through sockets, where each costs a system call. */
    boolean usesSockets() {
        return hasTcp() && rdma().isEmpty();
    }

    /** Over TCP and UD, UCX emulates a read with packets. */
    boolean offloadsReads() {
        return plan.isPresent()
                ? plan.get().offloadsReads()
                : !hasTcp()
                        && resources.stream()
                                .anyMatch(resource -> resource.transport().equals("cma"));
    }

    /** Bounds the sleep on EFA, so that a rank polls. EFA raises no events, yet UCX arms a worker without error. */
    static long maxSleepNs(List<Resource> resources) {
        return resources.stream().anyMatch(each -> each.transport().equals("srd")) ? POLL_PERIOD_NS : Long.MAX_VALUE;
    }

    /** How many descriptors a worker opens for itself, its transports and its first connections. */
    int workerDescriptors(int peers) {
        return 4 + 2 * transports().size() + (usesSockets() ? OpenFiles.forFirstConnections(peers) : 0);
    }

    /** The number of devices that pin a registered page. */
    int rdmaDomains() {
        return (int) rdma().stream().mapToInt(Resource::memoryDomain).distinct().count();
    }

    List<String> transports() {
        return resources.stream()
                .filter(resource -> !resource.transport().equals("self"))
                .map(resource -> resource.transport() + "/" + resource.device())
                .toList();
    }

    /**
     * Chooses RDMA resources that fit the pin budget, or else TCP. UCX's TCP accepts connections from anybody, so it is
     * kept beside RDMA only if the user has named it.
     */
    private Fabric withinBudget(int ranks, boolean isTcpNamed) throws IOException {
        List<Resource> found = Interfaces.nearestFirst(rdma(), RDMA_DEVICES, ProcessStatus.cpuMask());
        RdmaPlan plan = RdmaPlan.within(budget.safeBytes(), found, ranks - 1);
        long neededBytes = plan.leastBudgetBytes();
        if (budget.safeBytes() >= neededBytes) {
            ucx.setDefaults(UcxDefaults.forRdma(plan));
            return keeping(Optional.of(plan), isTcpNamed, ranks, Optional.empty());
        }
        String reason = (budget.lockLimitBytes() < neededBytes
                        ? "ulimit -l is %d KiB and RDMA needs at least %d KiB; raise it (memlock in /etc/security/limits.conf, or LimitMEMLOCK for a systemd service)"
                        : "JMPI_MAX_PINNED is %d KiB and RDMA needs at least %d KiB; raise it")
                .formatted(
                        (budget.lockLimitBytes() < neededBytes ? budget.lockLimitBytes() : budget.bytes()) >> 10,
                        neededBytes >> 10);
        if (!hasTcp()) {
            context.close();
            throw new IOException("the choice of UCX's transports and devices allows only RDMA, but " + reason);
        }
        return keeping(Optional.empty(), true, ranks, Optional.of(reason));
    }

    /** Opens UCX again, unless all its resources are kept. */
    private Fabric keeping(Optional<RdmaPlan> chosen, boolean keepsTcp, int ranks, Optional<String> reason)
            throws IOException {
        List<Resource> rdma = chosen.map(RdmaPlan::resources).orElse(List.of());
        UcpContext kept = context;
        List<Resource> wanted = resources.stream()
                .filter(each -> isRdma(each) ? rdma.contains(each) : keepsTcp || !isNetwork(each))
                .toList();
        if (wanted.size() < resources.size()) {
            context.close();
            kept = start(ucx, ranks, Interfaces.only(wanted));
        }
        return new Fabric(ucx, kept, kept.resources(), budget, chosen, reason);
    }

    /** Tells whether a resource is RDMA or TCP. The others, such as GPUs, are not chosen by {@code UCX_NET_DEVICES}. */
    static boolean isNetwork(Resource resource) {
        return isRdma(resource) || resource.transport().equals("tcp");
    }

    private static boolean isRdma(Resource resource) {
        return RDMA_TRANSPORT.matcher(resource.transport()).matches();
    }

    private static UcpContext start(Ucx ucx, int ranks, Map<String, String> overrides) throws IOException {
        try {
            return new UcpContext(ucx, ranks, overrides);
        } catch (IOException e) {
            throw new IOException(
                    "UCX did not start (" + e.getMessage()
                            + "); check UCX_TLS and UCX_NET_DEVICES against what jmpi-info lists",
                    e);
        }
    }

    static String whyNoRdma(Path rdmaDevices) {
        return whyNoDevice(rdmaDevices)
                .map(why -> why.isEmpty() ? "there is no RDMA device (UCX_TLS=tcp silences this)" : why)
                .orElseGet(() -> "UCX can use none of the RDMA devices "
                        + Arrays.toString(rdmaDevices.toFile().list()) + "; jmpi-info shows their state");
    }

    /** Returns why there is no RDMA device, or nothing if there is one. The text is empty if the host has no fabric. */
    static Optional<String> whyNoDevice(Path rdmaDevices) {
        if (hasEntries(rdmaDevices.resolveSibling("cxi"))) {
            return Optional.of(
                    "the fabric is Slingshot, for which UCX has no transport; JMPI_INTERFACE=hsn0 runs TCP over it, and UCX_TLS=tcp silences this");
        }
        return hasEntries(rdmaDevices) ? Optional.empty() : Optional.of("");
    }

    private static boolean hasEntries(Path folder) {
        return folder.toFile().list() instanceof String[] names && names.length > 0;
    }
}
