package jmpi.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.CompletableFuture;

/** {@code jmpirun} on another host: it takes orders on standard input, and reports on standard output. */
final class Agent {
    static final String FLAG = "--agent";

    private final Link link = new Link();
    private final BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    private final CompletableFuture<Order.End> end = new CompletableFuture<>();

    void run() throws IOException, InterruptedException {
        // Left ignored, as the script has it, a rank that is a shell script could not trap it.
        WarningSignal.onArrival(() -> {});
        link.greet();
        link.startWriting(new FileOutputStream(FileDescriptor.out));
        link.watch(() -> System.exit(1));
        if (link.receive(orders, Order.class) instanceof Order.Launch launch) {
            link.setTimeout(launch.job().carrier().linkTimeout());
            try (Site site = new Site(launch.job(), launch.here(), launch.below(), link::send)) {
                site.start();
                Thread.ofPlatform().daemon().name("orders").start(() -> follow(site));
                site.end(end.join());
            } catch (IOException e) {
                link.send(new Event.Stopped(new Failure(1, launch.here().where() + e.getMessage())));
            }
            link.send(new Event.Ended());
            link.finish();
        }
    }

    private void follow(Site site) {
        try {
            while (link.receive(orders, Order.class) instanceof Order order) {
                if (order instanceof Order.End last) {
                    end.complete(last);
                } else {
                    site.obey(order);
                }
            }
        } catch (IOException e) {
            System.err.println(e.getMessage());
        }
        link.abandon();
        end.complete(new Order.End(true, false));
    }
}
