package com.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import jmpi.Mpi;
import jmpi.MpiException;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the example on real Spark, in a JVM of its own that has a deadline. All traffic stays on loopback. */
class SparkTrainingTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"local[5]; 5; 1", "local-cluster[2,2,512]; 4; 2"})
    void givesTheResultOfOneProcessTwice(String master, String ranks, String jvms, @TempDir Path home)
            throws IOException, InterruptedException {
        // Spark's workers start executors from an installation.
        Files.createDirectory(home.resolve("jars"));
        String classPath = System.getProperty("java.class.path");
        Path log = home.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin/java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + home,
                        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "-cp",
                        classPath,
                        SparkTrainingTest.class.getName(),
                        master,
                        ranks,
                        jvms)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("SPARK_HOME", home.toString());
        builder.environment().put("SPARK_SCALA_VERSION", "2.13");
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        builder.environment().put("SPARK_LOCAL_HOSTNAME", "localhost");
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Process application = builder.start();
        try {
            boolean passed = application.waitFor(3, TimeUnit.MINUTES) && application.exitValue() == 0;
            assertThat(passed).as(Files.readString(log)).isTrue();
        } finally {
            application.descendants().forEach(ProcessHandle::destroyForcibly);
            application.destroyForcibly();
        }
    }

    /** The arguments are Spark's master, the ranks, and how many JVMs the tasks must run in. */
    static void main(String[] args) {
        int ranks = Integer.parseInt(args[1]);
        List<double[]> rows = Regression.samples(4000);
        double[] alone = Regression.train(rows, _ -> {});
        assertThat(alone[0]).isGreaterThan(3);
        SparkConf conf = new SparkConf()
                .setMaster(args[0])
                .setAppName("test")
                .set("spark.ui.enabled", "false")
                .set("spark.master.rest.enabled", "false")
                .set("spark.executor.memory", "512m")
                .set("spark.scheduler.minRegisteredResourcesRatio", "1")
                .set("spark.cores.max", args[1])
                .set("spark.executor.extraClassPath", System.getProperty("java.class.path"))
                .set("spark.executor.extraJavaOptions", "--enable-native-access=ALL-UNNAMED -XX:TieredStopAtLevel=1");
        try (JavaSparkContext spark = new JavaSparkContext(conf)) {
            for (int stage = 0; stage < 2; stage++) {
                assertThat(SparkTraining.train(spark.parallelize(rows, ranks)))
                        .hasSize(ranks)
                        .allSatisfy(weights -> assertThat(weights).containsExactly(alone, within(1e-9)));
            }
            assertThat(spark.parallelize(rows, ranks)
                            .mapPartitions(_ -> List.of(init()).iterator())
                            .collect())
                    .hasSize(ranks)
                    .allSatisfy(
                            outcome -> assertThat(outcome).contains("one of " + ranks + " Spark tasks", "Mpi.join"));
            // A barrier stage needs every task slot, so its tasks ran in all of these.
            assertThat(Math.max(1, spark.statusTracker().getExecutorInfos().length - 1))
                    .isEqualTo(Integer.parseInt(args[2]));
        }
        System.exit(0);
    }

    private static String init() {
        try (Mpi mpi = Mpi.init()) {
            return "a job of " + mpi.world().size();
        } catch (MpiException e) {
            return e.getMessage();
        }
    }
}
