package jmpi.internal.coll.hierarchy;

import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;

/**
 * A collective between two groups. Blocks go straight to their ranks. What is combined or shared passes between the
 * groups' first ranks, and inside each group by the usual algorithms.
 */
public record InterCollective(CollectiveCall call, Team remote, Team own, Stages stages) {
    public void run() {
        if (call.root == Ranks.NULL_RANK) {
            return;
        }
        switch (call.collective) {
            case BARRIER -> barrier();
            case BCAST -> bcast();
            case GATHER -> exchange(call.root == Ranks.ROOT ? 0 : 1, call.root == Ranks.ROOT ? call.size : 0);
            case SCATTER -> exchange(call.root == Ranks.ROOT ? call.size : 0, call.root == Ranks.ROOT ? 0 : 1);
            case ALLGATHER, ALLTOALL, ALLTOALLV -> exchange(call.size, call.size);
            case REDUCE -> reduce();
            case ALLREDUCE -> allReduce();
            case REDUCE_SCATTER -> reduceScatter();
            case SCAN, EXSCAN -> throw new AssertionError(call.collective);
        }
    }

    private void barrier() {
        stages.barrier(own);
        swapBetweenLeaders(ContiguousMemory.ADDRESSES, ContiguousMemory.ADDRESSES, 0);
        stages.barrier(own);
    }

    private void bcast() {
        if (call.root == Ranks.ROOT) {
            stages.steps(remote).send(0, call.recv, 0);
            stages.runSteps();
            return;
        }
        if (call.rank == 0) {
            stages.steps(remote).receive(call.root, call.recv, 0);
            stages.runSteps();
        }
        stages.bcast(own, 0, call.recv.memory(), call.recv.start(), call.bytes);
    }

    /** Sends and receives blocks straight between the groups. If this rank names a root, that is its only partner. */
    private void exchange(int sends, int receives) {
        Schedule steps = stages.steps(remote);
        for (int block = 0; block < receives; block++) {
            steps.receive(call.root >= 0 ? call.root : block, call.recv, block);
        }
        for (int i = 0; i < sends; i++) {
            int block = (call.rank + i) % sends;
            steps.send(
                    call.root >= 0 ? call.root : block, call.send, call.collective == Collective.ALLGATHER ? 0 : block);
        }
        stages.runSteps();
    }

    private void reduce() {
        if (call.root == Ranks.ROOT) {
            stages.steps(remote).receive(0, call.recv, 0);
        } else {
            Memory sum = reduceOwn(1);
            if (call.rank == 0) {
                stages.steps(remote).send(call.root, sum, 0, call.bytes);
            }
        }
        stages.runSteps();
    }

    private void allReduce() {
        swapBetweenLeaders(reduceOwn(1), call.recv.memory(), call.recv.start());
        stages.bcast(own, 0, call.recv.memory(), call.recv.start(), call.bytes);
    }

    private void reduceScatter() {
        Memory sums = reduceOwn(2);
        swapBetweenLeaders(sums, sums, call.bytes);
        Schedule steps = stages.steps(own);
        steps.receive(0, call.recv, 0);
        long offset = call.bytes;
        for (int member = 0; call.rank == 0 && member < own.context.size(); member++) {
            steps.send(member, sums, offset, call.send.bytes(member));
            offset += call.send.bytes(member);
        }
        stages.runSteps();
    }

    /** Reduces this group's data to rank 0, into the start of scratch memory with room for {@code results} results. */
    private Memory reduceOwn(int results) {
        Memory sum = stages.scratch(call.rank == 0 ? results * call.bytes : 0);
        stages.reduce(own, 0, call.send.memory(), call.send.start(), sum, 0, false);
        return sum;
    }

    private void swapBetweenLeaders(Memory from, Memory to, long toOffset) {
        if (call.rank == 0) {
            Schedule steps = stages.steps(remote);
            steps.receive(0, to, toOffset, call.bytes);
            steps.send(0, from, 0, call.bytes);
            stages.runSteps();
        }
    }
}
