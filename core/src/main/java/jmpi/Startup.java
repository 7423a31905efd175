package jmpi;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ServiceLoader;
import jmpi.internal.pmi.Launcher;
import jmpi.internal.settings.Settings;
import jmpi.internal.spi.TransportLimits;
import jmpi.internal.spi.TransportProvider;

/** Connects a process to its launcher and its peers. */
final class Startup {
    private Startup() {}

    static Session joinJob() {
        try {
            Launcher launcher = Launcher.connect(System.getenv());
            if (Thread.getDefaultUncaughtExceptionHandler() == null) {
                Thread.setDefaultUncaughtExceptionHandler(new AbortJob(launcher));
            }
            Settings settings = new Settings(System.getenv(), System.getProperties());
            return new Session(
                    launcher,
                    provider(settings).open(launcher, new TransportLimits(settings.maxSharedBytes())),
                    settings);
        } catch (IOException e) {
            throw new MpiException(MpiException.Reason.SYSTEM, "cannot join the job: " + e.getMessage(), e);
        }
    }

    private static TransportProvider provider(Settings settings) {
        String name = settings.transport().equals("auto") ? "shm" : settings.transport();
        for (TransportProvider provider : ServiceLoader.load(TransportProvider.class, Startup.class.getClassLoader())) {
            if (provider.name().equals(name)) {
                return provider;
            }
        }
        throw new MpiException(
                MpiException.Reason.SETTING,
                "jmpi-transport-" + name
                        + " is not on the class path; `jmpi-info --classpath` lists the jars that a program needs");
    }

    /** Without it, one rank's exception would leave the others waiting for ever. */
    private record AbortJob(Launcher launcher) implements Thread.UncaughtExceptionHandler {
        @Override
        public void uncaughtException(Thread thread, Throwable exception) {
            StringWriter trace = new StringWriter();
            exception.printStackTrace(new PrintWriter(trace));
            launcher.abort(
                    1,
                    "threw in thread \"" + thread.getName() + "\": "
                            + trace.toString().stripTrailing());
        }
    }
}
