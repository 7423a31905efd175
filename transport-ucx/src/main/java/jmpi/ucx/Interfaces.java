package jmpi.ucx;

import java.io.IOException;
import java.math.BigInteger;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jmpi.ffi.ucx.UcpContext;

/** Chooses the network interfaces that UCX may use. */
final class Interfaces {
    /** Bridges made by container and virtual machine software. They lead only to this host's guests. */
    private static final Pattern HOST_ONLY_BRIDGE =
            Pattern.compile("docker\\d+|br-\\p{XDigit}+|virbr\\d+|(lx[cd]br|podman|cni|vboxnet|vmnet)\\d+");

    private Interfaces() {}

    /** Returns the overrides of UCX's settings for the user's choice, in which an RDMA device stands for port 1. */
    static Map<String, String> chosen(List<String> names, Path rdmaDevices) throws IOException {
        StringJoiner devices = new StringJoiner(",");
        for (String name : names) {
            String device = name.split(":", -1)[0];
            boolean isRdma = Files.exists(rdmaDevices.resolve(device));
            if (!isRdma && NetworkInterface.getByName(name) == null) {
                throw new IOException("JMPI_INTERFACE names " + name
                        + ", but there is no such interface with an address; jmpi-info lists them");
            }
            devices.add(isRdma && device.equals(name) ? name + ":1" : name);
        }
        return names.isEmpty() ? Map.of() : Map.of("NET_DEVICES", devices.toString());
    }

    /** Sorts RDMA ports so that those attached to the sockets on which this rank runs come first. */
    static List<UcpContext.Resource> nearestFirst(List<UcpContext.Resource> found, Path rdmaDevices, BigInteger cpus)
            throws IOException {
        Map<String, Integer> nearCpus = new HashMap<>();
        for (UcpContext.Resource resource : found) {
            Path mask = rdmaDevices.resolve(resource.device().split(":", -1)[0]).resolve("device/local_cpus");
            // A software device is attached to no socket.
            String hex = Files.exists(mask) ? Files.readString(mask).strip().replace(",", "") : "0";
            nearCpus.put(resource.device(), new BigInteger(hex, 16).and(cpus).bitCount());
        }
        return found.stream()
                .sorted(Comparator.comparingInt(resource -> -nearCpus.getOrDefault(resource.device(), 0)))
                .toList();
    }

    /** Returns the overrides that leave only these transports and devices. */
    static Map<String, String> only(List<UcpContext.Resource> kept) {
        return Map.of(
                "TLS",
                kept.stream().map(UcpContext.Resource::transport).distinct().collect(Collectors.joining(",")),
                "NET_DEVICES",
                kept.stream()
                        .filter(Fabric::isNetwork)
                        .map(UcpContext.Resource::device)
                        .distinct()
                        .collect(Collectors.joining(",")));
    }

    /** Returns the overrides that leave out the interfaces which cannot reach another host, if UCX found any. */
    static Map<String, String> withoutHostOnlyBridges(List<UcpContext.Resource> found) {
        List<String> all = found.stream()
                .filter(Fabric::isNetwork)
                .map(UcpContext.Resource::device)
                .distinct()
                .toList();
        List<String> useful = all.stream()
                .filter(HOST_ONLY_BRIDGE.asMatchPredicate().negate())
                .toList();
        return useful.size() == all.size() || useful.isEmpty()
                ? Map.of()
                : Map.of("NET_DEVICES", String.join(",", useful));
    }
}
