package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.Type;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class GroupByTest {
    private static final int ROWS = 50_000;

    @Test
    void givesTheSumsOfOneProcess() {
        Map<Long, Double> found = new ConcurrentHashMap<>();
        Mpi.run(5, mpi -> {
            Comm world = mpi.world();
            try (RootAllocator allocator = new RootAllocator();
                    BigIntVector keys = new BigIntVector("key", allocator);
                    Float8Vector values = new Float8Vector("value", allocator)) {
                // The last rank has no rows, and every tenth value is null.
                int count = 0;
                for (int row = world.rank(); row < ROWS && world.rank() < 4; row += 4, count++) {
                    keys.setSafe(count, keyOf(row));
                    values.setSafe(count, row % 10 == 0 ? 0 : 1, row);
                }
                keys.setValueCount(count);
                values.setValueCount(count);
                GroupBy.sum(world, allocator, keys, values)
                        .forEach((key, sum) -> assertThat(found.put(key, sum)).isNull());

                values.setSafe(0, world.rank() + 0.5);
                values.setValueCount(1);
                world.allReduce(GroupBy.bufferOf(values, Type.DOUBLE), Op.SUM);
                assertThat(values.get(0)).isEqualTo(12.5);
            }
        });
        assertThat(found)
                .isEqualTo(IntStream.range(0, ROWS)
                        .filter(row -> row % 10 != 0)
                        .boxed()
                        .collect(Collectors.groupingBy(GroupByTest::keyOf, Collectors.summingDouble(row -> row))));
    }

    private static long keyOf(int row) {
        return (long) row * row % 101 - 50;
    }
}
