package jmpi.tests.suite;

import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jmpi.Mpi;
import jmpi.ThreadLevel;

/**
 * Runs a program of the suite under {@link Mpi#run}. Each rank loads the tests and package mpi anew, since both keep a
 * rank's state in static fields.
 */
final class ThreadRanks {
    private ThreadRanks() {}

    /** The arguments are the ranks, a class with a method {@code run(Mpi, String[])}, and that method's arguments. */
    public static void main(String[] args) throws Exception {
        Cases.forbidClasses();
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, 0)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        Mpi.run(Integer.parseInt(args[0]), ThreadLevel.valueOf(System.getProperty("suite.level", "FUNNELED")), mpi -> {
            ClassLoader own = new RankLoader(urls.toArray(URL[]::new));
            Thread.currentThread().setContextClassLoader(own);
            Method run = own.loadClass(args[1]).getDeclaredMethod("run", Mpi.class, String[].class);
            run.setAccessible(true);
            run.invoke(null, mpi, List.of(args).subList(2, args.length).toArray(String[]::new));
        });
    }

    private static final class RankLoader extends URLClassLoader {
        RankLoader(URL[] urls) {
            super(urls);
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
            if (!name.matches("(mpi|mpjbuf|mpjdev|jmpi\\.tests)\\..*")) {
                return super.loadClass(name, resolves);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? findClass(name) : loaded;
        }
    }
}
