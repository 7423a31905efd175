package jmpi.tests.release;

import java.io.ObjectInputFilter;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.List;
import jmpi.Mpi;
import jmpi.ThreadLevel;

/**
 * Runs groups of a release's compiled job suite. It is started from this file, so that none of today's tests is on the
 * class path.
 */
public final class ReleasedCases {
    /** These check the wording of an error, and that files and spawning were still missing. */
    private static final List<String> OUTDATED = List.of("topologies", "badArgumentsNameTheirCause");

    private ReleasedCases() {}

    public static void main(String[] groups) throws ReflectiveOperationException {
        Class<?> cases = Class.forName("jmpi.tests.suite.Cases");
        Method casesOf = cases.getDeclaredMethod("casesOf", Class.class, int.class);
        Method run = cases.getDeclaredMethod("run", Mpi.class, Method.class, long.class);
        casesOf.setAccessible(true);
        run.setAccessible(true);
        ObjectInputFilter.Config.setSerialFilter(
                ObjectInputFilter.Config.createFilter("!jmpi.tests.suite.ObjectCases$Forbidden"));
        try (Mpi mpi = Mpi.init(ThreadLevel.valueOf(System.getProperty("suite.level")))) {
            for (String name : groups) {
                Constructor<?> group =
                        Class.forName("jmpi.tests.suite." + name + "Cases").getDeclaredConstructor();
                group.setAccessible(true);
                for (Object each : (List<?>) casesOf.invoke(
                        null, group.getDeclaringClass(), mpi.world().size())) {
                    if (!OUTDATED.contains(((Method) each).getName())) {
                        run.invoke(group.newInstance(), mpi, each, 1L);
                    }
                }
            }
        }
    }
}
