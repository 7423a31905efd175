package jmpi.internal.startup.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import jmpi.ffi.Descriptor;
import jmpi.ffi.LoadedMpi;
import jmpi.ffi.SharedLibrary;
import jmpi.internal.base.process.ProcessId;
import org.jspecify.annotations.Nullable;

/** Talks to a PMI-1.1 launcher. A thread reads the link, so that the rank also notices when the launcher dies. */
final class PmiClient implements Launcher {
    /** Launchers cap a value at 1,024 bytes and some cap the whole line at that. */
    private static final int CHUNK_CHARS = 768;

    private static final long FINISHED_POLL_NS = 50_000_000;
    private static final long HANG_UP_POLL_NS = 200_000_000;
    private static final char MORE = '+';
    private static final char LAST = '.';

    private final Descriptor link;
    private final int rank;
    private final int size;
    private final boolean isJmpirun;
    private final ArrayDeque<String> responses = new ArrayDeque<>();
    private final Object askLock = new Object();
    private final Object abortLock = new Object();
    private final Object writeLock = new Object();
    private final Map<String, CompletableFuture<Optional<String>>> requests = new HashMap<>();
    private final List<ProcessId> earlyDeaths = new ArrayList<>();
    private @Nullable Consumer<ProcessId> deathListener;
    private @Nullable Thread startWatcher;
    private long requestsMade;

    /** The answer to {@code get_my_kvsname}, to which jmpirun adds facts about the job. */
    private PmiLine job = PmiLine.of("");

    private String store = "";
    private long[] programSizes = {};
    private int universeSize;
    private boolean isAbortAnswered;

    /** Until it is set, the loss of the link is a failure to join, and does not end the process. */
    private volatile boolean isAdmitted;

    private volatile boolean mayHangUp;

    /** Makes the reading thread stop after the next response, because a C MPI in this process may use the same link. */
    private volatile boolean stopsReading;

    /** Set once the reading thread has stopped. Later requests, such as address look-ups, read their own responses. */
    private volatile boolean readsOwnResponses;

    private volatile @Nullable Runnable onQuery;
    private volatile @Nullable Runnable beforeAbort;

    private PmiClient(Descriptor link, int rank, int size, boolean isJmpirun) {
        this.link = link;
        this.rank = rank;
        this.size = size;
        this.isJmpirun = isJmpirun;
    }

    static PmiClient open(Map<String, String> environment) throws IOException {
        int rank = Integer.parseInt(environment.getOrDefault("PMI_RANK", "0"));
        int size = Integer.parseInt(environment.getOrDefault("PMI_SIZE", "1"));
        String socket = environment.get(PmiLine.SOCKET_VARIABLE);
        boolean isJmpirun = socket != null;
        Descriptor link =
                socket != null ? Descriptor.connect(socket) : inheritedSocket(environment.getOrDefault("PMI_FD", ""));
        PmiClient client = new PmiClient(link, rank, size, isJmpirun);
        Thread reader = new Thread(client::readResponses, "jmpi-launcher-link");
        reader.setDaemon(true);
        reader.start();
        PmiLine init = PmiLine.of("init", "pmi_version", 1, "pmi_subversion", 1);
        if (isJmpirun) {
            // All ranks connect to one socket, so each says who it is.
            init.fields().put("pmiid", Integer.toString(rank));
        }
        client.ask(init);
        client.job = client.ask(PmiLine.of("get_my_kvsname"));
        client.store = client.job.get("kvsname", "");
        client.isAdmitted = true;
        if (isJmpirun) {
            client.programSizes = parseCounts(environment.getOrDefault(PROGRAMS_VARIABLE, Integer.toString(size)));
        } else {
            client.startWatcher = ForeignRanks.watch(client);
            Programs.publish(client, client.askNumber("get_appnum", "appnum"));
        }
        return client;
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void publish(String key, String value) throws IOException {
        String text = PmiLine.escape(value);
        for (int chunk = 0; chunk * CHUNK_CHARS <= text.length(); chunk++) {
            int end = (chunk + 1) * CHUNK_CHARS;
            String part = text.substring(chunk * CHUNK_CHARS, Math.min(end, text.length()));
            String marked = (end <= text.length() ? MORE : LAST) + part;
            ask(PmiLine.of("put", "kvsname", store, "key", chunkKey(rank, key, chunk), "value", marked));
        }
    }

    @Override
    public void barrier() throws IOException {
        ask(PmiLine.of("barrier_in"));
    }

    @Override
    public String lookUp(int owner, String key) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int chunk = 0; ; chunk++) {
            String marked = ask(PmiLine.of("get", "kvsname", store, "key", chunkKey(owner, key, chunk)))
                    .get("value", "");
            text.append(marked, 1, marked.length());
            if (marked.charAt(0) == LAST) {
                return PmiLine.unescape(text.toString());
            }
        }
    }

    @Override
    public boolean reportsExits() {
        return isJmpirun;
    }

    @Override
    public boolean hasExited(int peer) throws IOException {
        return isJmpirun
                && ask(PmiLine.of(PmiLine.HAS_EXITED, "rank", peer))
                        .get("value", "")
                        .equals("true");
    }

    @Override
    public long jobId() {
        return Long.parseLong(job.get("job", "0"));
    }

    @Override
    public int spawnNumber() {
        return Integer.parseInt(job.get("spawn", "0"));
    }

    @Override
    public long[] programSizes() {
        return programSizes;
    }

    /** Hydra answers -1 unless it was given {@code -usize}. */
    @Override
    public int universeSize() {
        return universeSize > 0 ? universeSize : size;
    }

    @Override
    public boolean outlivesDeaths() {
        return job.get("keep_going", "").equals("true");
    }

    @Override
    public boolean reportsDeaths() {
        return outlivesDeaths();
    }

    /**
     * Returns true if the peer has exited, since jmpirun reports a death before the exit, or if the link timeout has
     * passed, by when jmpirun reports a silent host.
     */
    @Override
    public boolean wouldHaveReported(int peer, long lostForNs) {
        try {
            return hasExited(peer)
                    || lostForNs > linkTimeout().orElse(Duration.ZERO).toNanos();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns twice the launcher's link timeout, so that the launcher reports a lost host before a transport does. */
    @Override
    public Optional<Duration> linkTimeout() {
        long launchersMs = Long.parseLong(job.get("link_ms", "0"));
        return launchersMs == 0 ? Optional.empty() : Optional.of(Duration.ofMillis(2 * launchersMs));
    }

    @Override
    public synchronized void onDeath(Consumer<ProcessId> listener) {
        deathListener = listener;
        for (ProcessId dead : earlyDeaths) {
            listener.accept(dead);
        }
    }

    @Override
    public void onStarted() throws IOException {
        if (!isJmpirun) {
            programSizes = Programs.countRanks(this);
            requireNonNull(startWatcher).interrupt();
            stopsReading = true;
            universeSize = askNumber("get_universe_size", "size");
            readsOwnResponses = true;
        } else if (outlivesDeaths() || spawnNumber() != 0) {
            ask(PmiLine.of(PmiLine.STARTED));
        }
    }

    @Override
    public boolean takesRequests() {
        return isJmpirun;
    }

    @Override
    public CompletableFuture<Optional<String>> request(PmiLine request) {
        CompletableFuture<Optional<String>> reply = new CompletableFuture<>();
        synchronized (this) {
            request.fields().put("id", Long.toString(++requestsMade));
            requests.put(Long.toString(requestsMade), reply);
        }
        tell(request);
        return reply;
    }

    @Override
    public void finish() throws IOException {
        // jmpirun keeps the link until the rank exits; other launchers close it now.
        mayHangUp = !isJmpirun;
        if (isJmpirun) {
            ask(PmiLine.of("finalize"));
        } else if (!LoadedMpi.isInitialized()) {
            // If a C MPI is initialised, its MPI_Finalize needs the link and sends finalize itself.
            RankAncestry.markAsLeft();
            synchronized (askLock) {
                send(PmiLine.of("finalize"));
                var _ = new BufferedReader(new InputStreamReader(link.input(), UTF_8)).readLine();
            }
        }
    }

    @Override
    public void abort(int status, String cause) {
        synchronized (abortLock) {
            if (beforeAbort instanceof Runnable action) {
                action.run();
            }
            System.out.flush();
            System.err.flush();
            try {
                if (isJmpirun) {
                    // jmpirun reports only the first failure, so wait until it has recorded this one before exiting.
                    send(PmiLine.of("abort", "exitcode", status, "message", PmiLine.escape(cause)));
                    var _ = nextResponse(true);
                } else {
                    JobAbort.print(rank, cause);
                    link.write(PmiLine.of("abort", "exitcode", status).toBytes());
                }
            } catch (IOException e) {
                System.err.println(
                        "jmpi: rank " + rank + " could not ask the launcher to end the job: " + e.getMessage());
            }
            Runtime.getRuntime().halt(status);
        }
    }

    @Override
    public void tell(PmiLine notice) {
        try {
            if (isJmpirun) {
                send(notice);
            }
        } catch (IOException e) {
            // The thread that reads the link meets the same failure, and ends the process.
        }
    }

    @Override
    public void beforeAbort(Runnable action) {
        beforeAbort = action;
    }

    @Override
    public void onQuery(Runnable answer) {
        onQuery = answer;
    }

    private void send(PmiLine line) throws IOException {
        synchronized (writeLock) {
            link.write(line.toBytes());
        }
    }

    /**
     * Returns the socket that {@code PMI_FD} names. If a parent process closed that descriptor, the JVM may have reused
     * the number for a file, so this checks that it is a socket.
     */
    private static Descriptor inheritedSocket(String number) throws IOException {
        Path link = Path.of("/proc/self/fd", number);
        if (!Files.isSymbolicLink(link)
                || !Files.readSymbolicLink(link).toString().startsWith("socket:")) {
            throw new IOException("PMI_FD is " + number + ", but this process has no such socket");
        }
        return new Descriptor(Integer.parseInt(number));
    }

    private static long[] parseCounts(String text) {
        String[] words = text.split(",", 0);
        long[] counts = new long[words.length];
        for (int i = 0; i < words.length; i++) {
            counts[i] = Long.parseLong(words[i]);
        }
        return counts;
    }

    private int askNumber(String command, String field) throws IOException {
        return Integer.parseInt(ask(PmiLine.of(command)).get(field, "-1"));
    }

    private static String chunkKey(int owner, String key, int chunk) {
        return "jmpi-" + key + "-" + owner + "-" + chunk;
    }

    private PmiLine ask(PmiLine request) throws IOException {
        PmiLine response;
        synchronized (askLock) {
            send(request);
            response = PmiLine.parse(readsOwnResponses ? readLine() : nextResponse(false));
        }
        if (!response.get("rc", "0").equals("0")) {
            boolean isMissing = !isJmpirun && response.get("cmd", "").equals("get_result");
            throw new IOException("the launcher answered '" + request + "' with '" + response + "'"
                    + (isMissing ? ". " + ForeignRanks.REMEDY : ""));
        }
        return response;
    }

    /** It reads a byte at a time, so as to take nothing that is meant for a C MPI. */
    private String readLine() throws IOException {
        InputStream in = link.input();
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new IOException("the launcher has closed its link");
            }
            line.write(next);
        }
        return line.toString(UTF_8);
    }

    /**
     * Waits for the next response, or for the answer to an abort. That answer bypasses the queue, because another
     * thread may be waiting there for a barrier's response.
     */
    private synchronized String nextResponse(boolean toAbort) {
        boolean interrupted = false;
        while (toAbort ? !isAbortAnswered : responses.isEmpty()) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return toAbort ? "" : responses.remove();
    }

    private synchronized void addResponse(String line) {
        if (line.startsWith("cmd=abort_ack")) {
            isAbortAnswered = true;
        } else if (line.startsWith("cmd=" + PmiLine.DIED)) {
            takeDeath(PmiLine.parse(line));
        } else if (line.startsWith("cmd=" + PmiLine.REPLY)) {
            takeReply(PmiLine.parse(line));
        } else {
            responses.add(line);
        }
        notifyAll();
    }

    private void takeDeath(PmiLine notice) {
        ProcessId dead = new ProcessId(Long.parseLong(notice.get("job", "")), Integer.parseInt(notice.get("rank", "")));
        if (deathListener == null) {
            earlyDeaths.add(dead);
        } else {
            deathListener.accept(dead);
        }
    }

    private void takeReply(PmiLine reply) {
        CompletableFuture<Optional<String>> waiting = requireNonNull(requests.remove(reply.get("id", "")));
        if (reply.fields().get("error") instanceof String error) {
            waiting.completeExceptionally(new IOException(PmiLine.unescape(error)));
        } else {
            waiting.complete(Optional.ofNullable(reply.fields().get("value")).map(PmiLine::unescape));
        }
    }

    /** Waits until this rank finishes or the link closes, and tells whether jmpi or a C MPI has finalized. */
    private boolean isEndExpected() {
        while (!mayHangUp && !link.isHungUp()) {
            LockSupport.parkNanos(HANG_UP_POLL_NS);
        }
        // MPI_Finalize closes the link a moment before MPI_Finalized says so.
        LockSupport.parkNanos(HANG_UP_POLL_NS);
        return mayHangUp || (LoadedMpi.find() instanceof SharedLibrary mpi && LoadedMpi.says(mpi, "MPI_Finalized"));
    }

    private void readResponses() {
        String ending = "closed its link";
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(link.input(), UTF_8))) {
            boolean hasFinished = false;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                hasFinished |= line.startsWith("cmd=finalize_ack");
                boolean isLast = stopsReading;
                if (!line.equals("cmd=" + PmiLine.QUERY)) {
                    addResponse(line);
                } else if (onQuery instanceof Runnable answer) {
                    answer.run();
                }
                if (isLast && isEndExpected()) {
                    return;
                } else if (isLast) {
                    break;
                }
                // After finalize, poll instead of blocking in read: a thread in a native call delays JVM exit by 0.3 s.
                while (hasFinished && !lines.ready() && !link.awaitReadable(0)) {
                    LockSupport.parkNanos(FINISHED_POLL_NS);
                }
            }
        } catch (IOException e) {
            ending = "cannot be reached (" + e.getMessage() + ")";
        }
        if (!isAdmitted) {
            addResponse("cmd=error rc=-1 msg=link_closed");
            return;
        }
        System.err.println("jmpi: rank " + rank + " exits because the launcher " + ending);
        Runtime.getRuntime().halt(1);
    }
}
