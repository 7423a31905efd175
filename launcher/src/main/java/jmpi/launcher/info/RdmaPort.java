package jmpi.launcher.info;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;

/** One port of an RDMA device, as the kernel describes it. */
record RdmaPort(String device, String port, String state, String rate, String linkLayer) {
    /** @param devices the kernel's folder of them, {@code /sys/class/infiniband} */
    static List<RdmaPort> listIn(Path devices) {
        List<RdmaPort> ports = new ArrayList<>();
        for (String device : namesIn(devices)) {
            for (String port : namesIn(devices.resolve(device).resolve("ports"))) {
                Path folder = devices.resolve(device).resolve("ports").resolve(port);
                ports.add(new RdmaPort(
                        device,
                        port,
                        read(folder, "state").replaceFirst("^\\d+: ", ""),
                        read(folder, "rate"),
                        read(folder, "link_layer")));
            }
        }
        return ports;
    }

    String name() {
        return device + ":" + port;
    }

    boolean isActive() {
        return state.equals("ACTIVE");
    }

    private static SortedSet<String> namesIn(Path folder) {
        return new TreeSet<>(List.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0])));
    }

    /** Some drivers refuse to give the rate of a port that is down. */
    private static String read(Path folder, String name) {
        try {
            return Files.readString(folder.resolve(name)).strip();
        } catch (IOException e) {
            return "unknown";
        }
    }
}
