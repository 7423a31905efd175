package jmpi.internal.startup.pmi;

import java.io.IOException;
import java.util.Map;
import jmpi.ffi.pmix.Pmix;
import org.jspecify.annotations.Nullable;

/** A launcher that serves PMIx, such as Open MPI's {@code mpirun} or {@code srun --mpi=pmix}. */
final class PmixLauncher implements Launcher {
    private static final String KEY_PREFIX = "jmpi.";

    private final Pmix pmix;
    private final PmixRankClaim claim;
    private final Thread startWatcher;
    private long[] programSizes = {};
    private volatile @Nullable Runnable beforeAbort;

    private PmixLauncher(Pmix pmix, PmixRankClaim claim) {
        this.claim = claim;
        this.pmix = pmix;
        this.startWatcher = ForeignRanks.watch(this);
    }

    static boolean isNamedIn(Map<String, String> environment) {
        return environment.containsKey("PMIX_RANK");
    }

    static Launcher open(Map<String, String> environment) throws IOException {
        // Without a server the library would make this process a job of its own.
        String server = environment.entrySet().stream()
                .filter(variable -> variable.getKey().startsWith("PMIX_SERVER_URI"))
                .map(Map.Entry::getValue)
                .min(String::compareTo)
                .orElseThrow(
                        () -> new IOException(
                                "PMIX_RANK is set, but no PMIX_SERVER_URI names a server; pass the launcher's PMIX_* variables on, or use jmpirun"));
        PmixRankClaim claim = PmixRankClaim.take(environment, server);
        PmixLauncher launcher = new PmixLauncher(Pmix.connect(), claim);
        Programs.publish(launcher, launcher.pmix.appNum());
        return launcher;
    }

    @Override
    public int rank() {
        return pmix.rank();
    }

    @Override
    public int size() {
        return pmix.size();
    }

    @Override
    public void publish(String key, String value) throws IOException {
        pmix.put(KEY_PREFIX + key, PmiLine.escape(value));
    }

    @Override
    public void barrier() throws IOException {
        pmix.commitAndFence();
    }

    @Override
    public String lookUp(int rank, String key) throws IOException {
        try {
            return PmiLine.unescape(pmix.get(rank, KEY_PREFIX + key));
        } catch (IOException e) {
            // Print and abort now: a C rank whose MPI_Init also fails may end the job before an exception is printed.
            abort(
                    1,
                    "cannot join the job: rank " + rank + " has published no " + key + " (" + e.getMessage() + "). "
                            + ForeignRanks.REMEDY);
            throw e;
        }
    }

    @Override
    public void onStarted() throws IOException {
        programSizes = Programs.countRanks(this);
        startWatcher.interrupt();
    }

    @Override
    public long[] programSizes() {
        return programSizes;
    }

    @Override
    public int universeSize() {
        return pmix.universeSize();
    }

    @Override
    public void finish() throws IOException {
        RankAncestry.markAsLeft();
        pmix.close();
        claim.release();
    }

    @Override
    public void beforeAbort(Runnable action) {
        beforeAbort = action;
    }

    @Override
    public synchronized void abort(int status, String cause) {
        if (beforeAbort instanceof Runnable action) {
            action.run();
        }
        JobAbort.print(rank(), cause);
        pmix.abort(status);
        Runtime.getRuntime().halt(status);
    }
}
