package jmpi.launcher.supervise;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jmpi.MpiException;
import jmpi.internal.base.process.ProcessId;
import jmpi.internal.startup.names.NameDirectory;
import jmpi.internal.startup.pmi.PmiLine;
import jmpi.internal.startup.settings.Settings;
import jmpi.launcher.job.AppContext;
import jmpi.launcher.job.JobPlan;
import jmpi.launcher.node.LaunchNode;
import jmpi.launcher.util.BadInputException;
import jmpi.launcher.wire.Command;
import org.jspecify.annotations.Nullable;

/**
 * Answers what the ranks of all jobs ask of the first launcher: spawning, and published names. Any thread may call it.
 */
final class Requests {
    record Origin(JobPlan plan, LaunchNode node, int rank) {
        ProcessId process() {
            return new ProcessId(plan.job().id(), rank);
        }
    }

    private record Request(Origin origin, PmiLine line) {
        String text(String key) {
            return PmiLine.unescape(line.get(key, ""));
        }

        void reply(@Nullable String value) {
            send(value == null ? PmiLine.of(PmiLine.REPLY) : PmiLine.of(PmiLine.REPLY, "value", PmiLine.escape(value)));
        }

        void refuse(String error) {
            send(PmiLine.of(PmiLine.REPLY, "error", PmiLine.escape(error)));
        }

        private void send(PmiLine reply) {
            origin.node.execute(new Command.Reply(origin.rank, reply + " id=" + line.get("id", "")));
        }
    }

    /** Between a spawning rank and the new job's rank 0, which exchange texts in rounds. */
    private static final class Link {
        final ProcessId parent;

        @Nullable
        Request first;

        @Nullable
        String end;

        Link(ProcessId parent) {
            this.parent = parent;
        }
    }

    private final JobSet jobs;
    private final Map<Integer, Link> links = new HashMap<>();
    private final Map<String, ProcessId> publishers = new HashMap<>();
    private @Nullable NameDirectory directory;

    Requests(JobSet jobs) {
        this.jobs = jobs;
    }

    synchronized void answer(Origin origin, PmiLine line) {
        Request request = new Request(origin, line);
        try {
            switch (line.command()) {
                case PmiLine.SPAWN -> spawn(request);
                case PmiLine.EXCHANGE -> exchange(request);
                case PmiLine.HANG_UP -> {
                    int job = Integer.parseInt(request.text("job"));
                    hangUp(job, "the other side gave up");
                    if (!request.text("unjoined").isEmpty()) {
                        jobs.onUnjoined(job);
                    }
                    request.reply(null);
                }
                default -> request.reply(useDirectory(request).orElse(null));
            }
        } catch (IOException | BadInputException | MpiException e) {
            request.refuse(String.valueOf(e.getMessage()));
        }
    }

    /** Makes the waiting and all later exchanges with a spawned job fail. */
    synchronized void hangUp(int job, String why) {
        Link link = requireNonNull(links.get(job));
        link.end = link.end == null ? why : link.end;
        if (link.first != null) {
            link.first.refuse(why);
            link.first = null;
        }
    }

    /** When a rank ends, fails its exchanges with the jobs that it spawned, and unpublishes its names. */
    synchronized void onEnd(Origin origin) {
        for (Map.Entry<Integer, Link> link : links.entrySet()) {
            if (link.getValue().parent.equals(origin.process())) {
                hangUp(link.getKey(), "the spawning rank has ended");
            }
        }
        for (String service : List.copyOf(publishers.keySet())) {
            try {
                if (publishers.remove(service, origin.process())) {
                    requireNonNull(directory).unpublish(service);
                }
            } catch (IOException e) {
                // The name's file stays. Look-ups on this host ignore the file once this launcher has exited.
            }
        }
    }

    private void spawn(Request request) throws IOException {
        int number = links.size() + 1;
        List<List<String>> programs = PmiLine.split(request.line.get("programs", "")).stream()
                .map(PmiLine::split)
                .toList();
        JobPlan plan = jobs.planner.plan(
                request.origin.plan, request.origin.rank, request.text("class_path"), programs, number);
        links.put(number, new Link(request.origin.process()));
        jobs.start(plan);
        request.reply(Integer.toString(number));
    }

    private void exchange(Request request) {
        Link link = requireNonNull(links.get(Integer.parseInt(request.text("job"))));
        if (link.end != null) {
            request.refuse(link.end);
        } else if (link.first instanceof Request other) {
            link.first = null;
            other.reply(request.text("text"));
            request.reply(other.text("text"));
        } else {
            link.first = request;
        }
    }

    private Optional<String> useDirectory(Request request) throws IOException {
        if (directory == null) {
            AppContext app = request.origin.plan.job().appContexts().getFirst();
            directory = new NameDirectory(
                    new Settings(app.environment(), app.command().jvm().systemProperties()));
        }
        String service = request.text("service");
        switch (request.line.command()) {
            case PmiLine.PUBLISH -> {
                directory.publish(service, request.text("port"));
                publishers.put(service, request.origin.process());
            }
            case PmiLine.UNPUBLISH -> {
                publishers.remove(service);
                directory.unpublish(service);
            }
            default -> {
                return directory.lookUp(service);
            }
        }
        return Optional.empty();
    }
}
