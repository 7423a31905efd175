package jmpi.perf.micro;

import java.util.concurrent.TimeUnit;
import jmpi.Mpi;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** What {@link Mpi#run} costs a test, from the call to its return. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@State(Scope.Benchmark)
public class ThreadJobs {
    @Param("4")
    public int threads;

    @Benchmark
    public void empty() {
        Mpi.run(threads, _ -> {});
    }
}
