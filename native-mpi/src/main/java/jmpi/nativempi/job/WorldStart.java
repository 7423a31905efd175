package jmpi.nativempi.job;

import java.io.IOException;
import jmpi.internal.startup.pmi.Launcher;
import jmpi.internal.startup.pmi.NativeMpiStart;
import jmpi.internal.startup.settings.Settings;
import jmpi.nativempi.library.MpiLibrary;
import jmpi.nativempi.library.MpiProcess;

/** Makes a jmpi job of all the ranks of {@code MPI_COMM_WORLD}. */
public final class WorldStart implements NativeMpiStart {
    @Override
    public boolean isPossible(Settings settings) {
        try {
            var _ = MpiLibrary.load(settings.mpiLibrary());
            return true;
        } catch (IOException e) {
            // A library that the user has named is meant to be used, so its failure is the job's.
            return settings.mpiLibrary().isPresent();
        }
    }

    @Override
    public Launcher connect(Settings settings) throws IOException {
        MpiProcess process = MpiProcess.acquire(settings);
        try {
            return new MpiLauncher(process, process.world);
        } finally {
            process.release();
        }
    }
}
