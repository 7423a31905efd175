package jmpi.internal.transport.auth;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import jmpi.MpiException;

/** The addresses on which jmpi's own sockets may listen. */
public final class ListenAddresses {
    private static final Path RDMA_DEVICES = Path.of("/sys/class/infiniband");

    private ListenAddresses() {}

    /** Returns the addresses of all interfaces. */
    public static List<InetAddress> all() throws SocketException {
        return addressesOf(NetworkInterface.networkInterfaces());
    }

    /**
     * Returns the addresses of the interfaces in {@code JMPI_INTERFACE}, in its order. Those of an RDMA device's own
     * interfaces follow, if it has any. A name that this host does not have throws.
     */
    public static List<InetAddress> of(List<String> names) throws SocketException {
        List<InetAddress> addresses = new ArrayList<>();
        List<InetAddress> ofRdmaDevices = new ArrayList<>();
        for (String name : names) {
            Path device = RDMA_DEVICES.resolve(name.split(":", -1)[0]);
            if (NetworkInterface.getByName(name) != null) {
                addresses.addAll(ofInterface(name));
            } else if (!Files.isDirectory(device.resolve("ports"))) {
                throw refusal(names, "this host has no RDMA device, and no interface with an address, named " + name);
            } else if (device.resolve("device/net").toFile().list() instanceof String[] own) {
                for (String each : Stream.of(own).sorted().toList()) {
                    ofRdmaDevices.addAll(ofInterface(each));
                }
            }
        }
        addresses.addAll(ofRdmaDevices);
        return addresses;
    }

    /** As {@link #of}, for a listener that has no address of its own. */
    public static InetAddress first(List<String> names) throws SocketException {
        List<InetAddress> addresses = of(names);
        if (addresses.isEmpty()) {
            throw refusal(names, "none of these has an IP address to listen on; add an interface that has");
        }
        return addresses.getFirst();
    }

    public static MpiException refusal(List<String> names, String why) {
        return new MpiException(MpiException.Reason.SETTING, "JMPI_INTERFACE=" + String.join(",", names) + ": " + why);
    }

    private static List<InetAddress> ofInterface(String name) throws SocketException {
        return addressesOf(Stream.ofNullable(NetworkInterface.getByName(name)));
    }

    /** IPv4 comes first. */
    private static List<InetAddress> addressesOf(Stream<NetworkInterface> interfaces) {
        return interfaces
                .flatMap(NetworkInterface::inetAddresses)
                .filter(address -> !address.isLinkLocalAddress())
                .sorted(Comparator.comparing(address -> address.getAddress().length))
                .toList();
    }

    /** Returns a text that is equal for processes which share a loopback interface. */
    public static String ownNetwork() throws IOException {
        return Integer.toHexString((Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
                        + Files.readSymbolicLink(Path.of("/proc/self/ns/net")))
                .hashCode());
    }
}
