package jmpi.ucx;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import jmpi.ffi.ucx.UcpContext;
import jmpi.ffi.ucx.Ucx;
import jmpi.internal.spi.PinBudget;
import jmpi.internal.spi.TransportOptions;

/** UCX with its devices opened: RDMA where there is a device and enough memory may be pinned, else TCP. */
record Fabric(
        Ucx ucx,
        UcpContext context,
        List<UcpContext.Resource> resources,
        PinBudget budget,
        Optional<String> fallbackReason) {
    private static final Path RDMA_DEVICES = Path.of("/sys/class/infiniband");
    private static final Pattern RDMA_TRANSPORT = Pattern.compile("(rc|dc|ud)(_.*)?|srd");

    static Fabric open(TransportOptions options, int ranks) throws IOException {
        Ucx ucx = Ucx.load(options.ucxHome());
        PinBudget budget = options.pinBudget();
        String[] devices = Objects.requireNonNullElse(RDMA_DEVICES.toFile().list(), new String[0]);
        Tuning.beforeContext(ucx, devices.length > 0);
        Map<String, String> overrides = Interfaces.chosen(options.interfaces(), RDMA_DEVICES);
        boolean isUsersChoice = !overrides.isEmpty() || System.getenv("UCX_NET_DEVICES") != null;
        UcpContext context = start(ucx, ranks, overrides);
        if (!isUsersChoice) {
            overrides = Interfaces.withoutDeadEnds(context.resources());
            if (!overrides.isEmpty()) {
                context.close();
                context = start(ucx, ranks, overrides);
            }
        }
        Fabric all = new Fabric(
                ucx, context, context.resources(), budget, isUsersChoice ? Optional.empty() : whyNoRdma(devices));
        Fabric chosen = all.rdma().isEmpty() ? all : all.withinBudget(ranks, overrides);
        Tuning.beforeWorker(chosen);
        return chosen;
    }

    List<UcpContext.Resource> rdma() {
        return resources.stream()
                .filter(resource -> RDMA_TRANSPORT.matcher(resource.transport()).matches())
                .toList();
    }

    boolean hasTcp() {
        return resources.stream().anyMatch(resource -> resource.transport().equals("tcp"));
    }

    /** The number of devices that pin a registered page. */
    int rdmaDomains() {
        return (int) rdma().stream()
                .mapToInt(UcpContext.Resource::memoryDomain)
                .distinct()
                .count();
    }

    List<String> transports() {
        return resources.stream()
                .filter(resource -> !resource.transport().equals("self"))
                .map(resource -> resource.transport() + "/" + resource.device())
                .toList();
    }

    private Fabric withinBudget(int ranks, Map<String, String> overrides) throws IOException {
        long neededBytes = Tuning.leastPinnedBytes(rdma().size());
        if (budget.safeBytes() >= neededBytes) {
            return new Fabric(ucx, context, resources, budget, Optional.empty());
        }
        String reason = (budget.lockLimitBytes() < neededBytes
                        ? "ulimit -l is %d KiB and RDMA needs at least %d KiB; raise it (memlock in /etc/security/limits.conf, or LimitMEMLOCK for a systemd service)"
                        : "JMPI_MAX_PINNED is %d KiB and RDMA needs at least %d KiB; raise it")
                .formatted(
                        (budget.lockLimitBytes() < neededBytes ? budget.lockLimitBytes() : budget.bytes()) >> 10,
                        neededBytes >> 10);
        context.close();
        if (!hasTcp()) {
            throw new IOException("the choice of UCX's transports and devices allows only RDMA, but " + reason);
        }
        Map<String, String> onlyTcp = new HashMap<>(overrides);
        onlyTcp.put("TLS", "tcp");
        UcpContext tcp = start(ucx, ranks, onlyTcp);
        return new Fabric(ucx, tcp, tcp.resources(), budget, Optional.of(reason));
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

    private static Optional<String> whyNoRdma(String[] devices) {
        if (System.getenv("UCX_TLS") != null) {
            return Optional.empty();
        }
        return Optional.of(
                devices.length == 0
                        ? "there is no RDMA device (UCX_TLS=tcp silences this)"
                        : "UCX can use none of the RDMA devices " + Arrays.toString(devices)
                                + "; jmpi-info shows their state");
    }
}
