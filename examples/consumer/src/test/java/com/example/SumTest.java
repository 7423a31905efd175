package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jmpi.Comm;
import jmpi.junit.MpiTest;

class SumTest {
    @MpiTest(ranks = {1, 2, 5})
    void everyRankGetsTheSum(Comm world) {
        assertEquals(55, Sum.upTo(10, world));
    }

    @MpiTest(ranks = 3, processes = true)
    void alsoWhenRanksAreProcesses(Comm world) {
        assertEquals(5050, Sum.upTo(100, world));
    }
}
