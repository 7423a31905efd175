import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.PersistentRequest;
import jmpi.Request;

/**
 * Trains a small neural network, with each rank on its share of every batch. A layer's weights and biases are fused
 * into one message, which is averaged while the layers below it are still being worked out. The number of ranks must
 * divide 60.
 */
public final class Training {
    private static final int[] WIDTHS = {2, 24, 24, 1};
    private static final int BATCH = 60;
    private static final int STEPS = 1500;
    private static final float RATE = 0.1f;

    private static final class Layer {
        final float[][] weights;
        final float[] biases;
        final float[][] weightGradients;
        final float[] biasGradients;
        final PersistentRequest average;
        final boolean isLast;
        float[][] inputs = {};
        float[][] outputs = {};

        Layer(Comm world, int in, int out, Random random) {
            weights = new float[out][in];
            biases = new float[out];
            weightGradients = new float[out][in];
            biasGradients = new float[out];
            isLast = out == 1;
            for (float[] row : weights) {
                for (int i = 0; i < in; i++) {
                    row[i] = (float) (random.nextGaussian() / Math.sqrt(in));
                }
            }
            average = world.persistent()
                    .allReduce(Buf.concat(Buf.ofRows(weightGradients), Buf.of(biasGradients)), Op.AVG);
        }

        float[][] forward(float[][] batch) {
            inputs = batch;
            outputs = new float[batch.length][biases.length];
            for (int sample = 0; sample < batch.length; sample++) {
                for (int o = 0; o < biases.length; o++) {
                    float sum = biases[o];
                    for (int i = 0; i < weights[o].length; i++) {
                        sum += weights[o][i] * batch[sample][i];
                    }
                    outputs[sample][o] = isLast ? sum : (float) Math.tanh(sum);
                }
            }
            return outputs;
        }

        /** Takes the loss's derivatives by the outputs, and returns those by the inputs. */
        float[][] backward(float[][] byOutput) {
            float[][] byInput = new float[inputs.length][weights[0].length];
            for (int o = 0; o < biases.length; o++) {
                Arrays.fill(weightGradients[o], 0);
                biasGradients[o] = 0;
                for (int sample = 0; sample < inputs.length; sample++) {
                    float bySum = byOutput[sample][o] * (isLast ? 1 : 1 - outputs[sample][o] * outputs[sample][o]);
                    biasGradients[o] += bySum;
                    for (int i = 0; i < weights[o].length; i++) {
                        weightGradients[o][i] += bySum * inputs[sample][i];
                        byInput[sample][i] += bySum * weights[o][i];
                    }
                }
            }
            return byInput;
        }

        void update() {
            for (int o = 0; o < biases.length; o++) {
                biases[o] -= RATE * biasGradients[o];
                for (int i = 0; i < weights[o].length; i++) {
                    weights[o][i] -= RATE * weightGradients[o][i];
                }
            }
        }
    }

    private Training() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            if (BATCH % world.size() != 0) {
                throw new IllegalArgumentException("the number of ranks must divide " + BATCH);
            }
            // With one seed, all ranks start from the same weights and draw the same batches.
            Random random = new Random(1);
            List<Layer> layers = new ArrayList<>();
            for (int i = 1; i < WIDTHS.length; i++) {
                layers.add(new Layer(world, WIDTHS[i - 1], WIDTHS[i], random));
            }
            for (int step = 0; step <= STEPS; step++) {
                double loss = train(layers, shareOfBatch(world, random));
                if (step % STEPS == 0) {
                    loss = world.allReduce(loss, Op.AVG);
                    if (world.rank() == 0) {
                        System.out.printf(Locale.ROOT, "Step %d: the loss is %.5f%n", step, loss);
                    }
                }
            }
        }
    }

    private static float[][] shareOfBatch(Comm world, Random random) {
        float[][] batch = new float[BATCH][];
        Arrays.setAll(batch, _ -> new float[] {random.nextFloat(-1, 1), random.nextFloat(-1, 1)});
        int share = BATCH / world.size();
        return Arrays.copyOfRange(batch, world.rank() * share, (world.rank() + 1) * share);
    }

    /** Takes one step towards the product of the two inputs, and returns this rank's mean squared error. */
    private static double train(List<Layer> layers, float[][] batch) {
        float[][] values = batch;
        for (Layer layer : layers) {
            values = layer.forward(values);
        }
        double loss = 0;
        float[][] derivatives = new float[batch.length][1];
        for (int sample = 0; sample < batch.length; sample++) {
            float error = values[sample][0] - batch[sample][0] * batch[sample][1];
            loss += error * error / batch.length;
            derivatives[sample][0] = error / batch.length;
        }
        for (Layer layer : layers.reversed()) {
            derivatives = layer.backward(derivatives);
            layer.average.start();
        }
        Request.waitAll(layers.stream().map(layer -> layer.average).toList());
        layers.forEach(Layer::update);
        return loss;
    }
}
