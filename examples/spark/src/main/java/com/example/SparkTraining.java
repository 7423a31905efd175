package com.example;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jmpi.Buf;
import jmpi.Mpi;
import jmpi.Op;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Function1;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** Trains a model in a barrier stage. Each task is a rank, and the ranks sum their gradients with allReduce. */
public final class SparkTraining {
    private SparkTraining() {}

    /** Spark's Java API has no barrier stages, so this is a function of Scala's. */
    private static final class Task implements Function1<Iterator<double[]>, Iterator<double[]>>, Serializable {
        private static final long serialVersionUID = 1;

        @Override
        public Iterator<double[]> apply(Iterator<double[]> partition) {
            List<double[]> rows = new ArrayList<>();
            partition.foreach(rows::add);
            BarrierTaskContext task = BarrierTaskContext.get();
            try (Mpi mpi = Mpi.join(task.partitionId(), task.numPartitions(), task::allGather)) {
                return Iterator.single(
                        Regression.train(rows, gradient -> mpi.world().allReduce(Buf.of(gradient), Op.SUM)));
            }
        }
    }

    /** The argument is the number of ranks. Spark must be able to run that many tasks at once. */
    public static void main(String[] args) {
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("jmpi-training"))) {
            JavaRDD<double[]> rows = spark.parallelize(Regression.samples(10_000), Integer.parseInt(args[0]));
            System.out.println(Arrays.toString(train(rows).getFirst()));
        }
    }

    /** Returns each rank's weights, which are the same. */
    static List<double[]> train(JavaRDD<double[]> rows) {
        return rows.rdd()
                .barrier()
                .mapPartitions(new Task(), false, ClassTag.<double[]>apply(double[].class))
                .toJavaRDD()
                .collect();
    }
}
