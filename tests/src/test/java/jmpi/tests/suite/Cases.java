package jmpi.tests.suite;

import java.io.ObjectInputFilter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Communicator;
import jmpi.Mpi;
import jmpi.ThreadLevel;
import jmpi.Type;

/** A group of {@link Case}s. Starting a JVM costs more than most cases do, so one job runs many groups. */
abstract class Cases {
    private static final ThreadLevel LEVEL = ThreadLevel.valueOf(System.getProperty("suite.level", "FUNNELED"));

    static final boolean HAS_THREADS = LEVEL != ThreadLevel.FUNNELED || System.getenv("JMPI_PROGRESS_THREAD") != null;

    Mpi mpi;

    /** The case's own copy of world, so that no stray message reaches the next case. */
    Comm comm;

    int rank;
    int size;
    int next;
    int previous;
    /** Gives the same values on all ranks, as long as they all draw from it alike. */
    SplittableRandom common;

    private final List<Sample> samples = new ArrayList<>();

    /** The arguments are a seed and the groups' class names. {@code Group#method} runs one case alone. */
    public static void main(String[] args) throws ReflectiveOperationException {
        forbidClasses();
        try (Mpi mpi = Mpi.init(LEVEL)) {
            run(mpi, args);
        }
    }

    static void forbidClasses() {
        ObjectInputFilter.Config.setSerialFilter(
                ObjectInputFilter.Config.createFilter("!" + ObjectCases.Forbidden.class.getName()));
    }

    static void run(Mpi mpi, String[] args) throws ReflectiveOperationException {
        long seed = Long.parseLong(args[0]);
        for (String name : List.of(args).subList(1, args.length)) {
            String[] parts = name.split("#", 2);
            Class<? extends Cases> group = Class.forName(parts[0]).asSubclass(Cases.class);
            for (Method method : casesOf(group, mpi.world().size())) {
                if (parts.length == 1 || parts[1].equals(method.getName())) {
                    Cases cases = group.getDeclaredConstructor().newInstance();
                    cases.run(mpi, method, seed);
                }
            }
        }
    }

    static List<Method> casesOf(Class<?> group, int ranks) {
        return Stream.of(group.getDeclaredMethods())
                .filter(method -> method.getAnnotation(Case.class) instanceof Case limits
                        && ranks >= limits.minRanks()
                        && ranks <= limits.maxRanks())
                .sorted(Comparator.comparing(Method::getName))
                .toList();
    }

    static String nameOf(Method method) {
        return method.getDeclaringClass().getSimpleName() + "." + method.getName();
    }

    /** Makes a buffer that lasts until {@link #closeSamples} or the end of the case. */
    final Sample sample(Kind kind, Type type, byte[] content) {
        return sample(kind, type, content, 0);
    }

    final Sample sample(Kind kind, Type type, byte[] content, int margin) {
        Sample sample = new Sample(mpi, kind, type, content, margin);
        samples.add(sample);
        return sample;
    }

    final void closeSamples() {
        samples.forEach(Sample::close);
        samples.clear();
    }

    static Buf ints(int... values) {
        return Buf.of(values);
    }

    final int receiveInt(Communicator from, int source, int tag) {
        int[] value = new int[1];
        from.recv(Buf.of(value), source, tag);
        return value[0];
    }

    private void run(Mpi runtime, Method method, long seed) throws IllegalAccessException {
        mpi = runtime;
        comm = mpi.world().dup();
        rank = comm.rank();
        size = comm.size();
        next = (rank + 1) % size;
        previous = (rank + size - 1) % size;
        common = new SplittableRandom(seed + method.getName().hashCode());
        if (rank == 0) {
            // Printed first, so that the last line names a case that hangs.
            System.out.println(nameOf(method));
        }
        try {
            method.invoke(this);
        } catch (InvocationTargetException e) {
            e.getCause().printStackTrace();
            mpi.abort(1, nameOf(method) + " failed on " + size + " ranks with -Dsuite.seed=" + seed);
        }
        closeSamples();
        comm.close();
        mpi.world().barrier();
    }
}
