package jmpi.internal.startup.pmi;

import java.io.IOException;
import java.util.ServiceLoader;
import jmpi.internal.startup.settings.Settings;

/**
 * Starts a job through the site's C MPI, which then is the one to talk with the launcher. Found by
 * {@link ServiceLoader}.
 */
public interface NativeMpiStart {
    /** Marks an exchange of {@code Mpi.join} that can do all that a launcher does. */
    interface Subset {
        /** Returns the launcher of a job of the exchange's ranks. */
        Launcher connect() throws IOException;
    }

    /** Tells whether there is a library to load. */
    boolean isPossible(Settings settings);

    /** Initialises the C MPI if need be, and returns the launcher of a job of all its ranks. */
    Launcher connect(Settings settings) throws IOException;
}
