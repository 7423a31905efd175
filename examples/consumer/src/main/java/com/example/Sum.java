package com.example;

import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;

/** Adds up the numbers from 1 to 100, each rank taking its share. */
public final class Sum {
    private Sum() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            long sum = upTo(100, mpi.world());
            if (mpi.world().rank() == 0) {
                System.out.println("sum " + sum + ", ranks " + mpi.world().size());
            }
        }
    }

    static long upTo(int last, Comm comm) {
        long share = 0;
        for (int number = comm.rank() + 1; number <= last; number += comm.size()) {
            share += number;
        }
        return comm.allReduce(share, Op.SUM);
    }
}
