package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import jmpi.Mpi;
import org.junit.jupiter.api.Test;

class SumTest {
    /** Without a launcher, the test's own JVM is a job of one rank. */
    @Test
    void oneRank() {
        try (Mpi mpi = Mpi.init()) {
            assertEquals(55, Sum.upTo(10, mpi.world()));
        }
    }

    @Test
    void fourRanks() throws Exception {
        String classPath = System.getProperty("java.class.path");
        Process job = new ProcessBuilder(
                        "jmpirun", "-np", "4", "--timeout", "60", "-cp", classPath, Sum.class.getName())
                .redirectErrorStream(true)
                .start();
        assertEquals(List.of("sum 5050, ranks 4"), job.inputReader().readAllLines());
        assertEquals(0, job.waitFor());
    }
}
