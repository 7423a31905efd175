import java.nio.file.Path;
import java.util.Locale;
import jmpi.Mpi;
import jmpi.grid.Checkpoint;
import jmpi.grid.ComplexField;
import jmpi.grid.DoubleField;
import jmpi.grid.Grid;

/**
 * A hot ring cools in a periodic box, and the result's Fourier transform is taken by transposes. The arguments are a
 * folder and the step to stop at. It leaves {@code heat.npz} there, from which any number of ranks go on, and
 * {@code spectrum.npy}.
 */
public final class Heat3d {
    private static final long[] SHAPE = {64, 32, 16};
    private static final double RATE = 0.1;

    private Heat3d() {}

    public static void main(String[] args) {
        Path state = Path.of(args[0], "heat.npz");
        try (Mpi mpi = Mpi.init()) {
            Grid grid = Grid.of(mpi.world(), SHAPE).periodic(true).ghosts(1).withoutCorners();
            DoubleField u = grid.doubles();
            DoubleField next = grid.doubles();
            u.forEachCell((x, at) -> u.array()[at] = isInRing(x[0] - 32, x[1] - 16, x[2] - 8) ? 100 : 0);

            Checkpoint checkpoint = Checkpoint.of("u", u);
            long step = checkpoint.exists(state) ? checkpoint.load(state).getLong("step") : 0;
            for (; step < Long.parseLong(args[1]); step++) {
                u.exchangeGhosts();
                u.forEachRow((from, to) -> diffuse(u, next.array(), from, to));
                next.copyTo(u);
            }
            checkpoint.with("step", step).save(state);

            spectrumOf(u).save(Path.of(args[0], "spectrum.npy"));
            String summary =
                    String.format(Locale.ROOT, "Step %d: the heat is %.3f, and at most %.3f", step, u.sum(), u.max());
            if (mpi.world().rank() == 0) {
                System.out.println(summary);
            }
        }
    }

    /** Each axis in turn is made whole on every rank, and transformed there. */
    private static ComplexField spectrumOf(DoubleField u) {
        ComplexField real = u.grid().ghosts(0).complexes();
        u.forEachCell((x, at) -> real.set(x, u.array()[at], 0));
        ComplexField done = real;
        for (int axis = 0; axis < SHAPE.length; axis++) {
            ComplexField pencils = real.grid().pencils(axis).complexes();
            done.copyTo(pencils);
            int stride = pencils.stride(axis);
            int length = (int) SHAPE[axis];
            pencils.forEachLine(axis, (_, at) -> fft(pencils.array(), at, stride, length));
            done = pencils;
        }
        return done;
    }

    private static boolean isInRing(long x, long y, long z) {
        double fromCircle = Math.sqrt(x * x / 4.0 + (double) (y * y)) - 10;
        return fromCircle * fromCircle + (double) (z * z) < 8;
    }

    private static void diffuse(DoubleField u, double[] out, int from, int to) {
        double[] in = u.array();
        int plane = u.stride(0);
        int row = u.stride(1);
        for (int at = from; at < to; at++) {
            double around = in[at - plane] + in[at + plane] + in[at - row] + in[at + row] + in[at - 1] + in[at + 1];
            out[at] = in[at] + RATE * (around - 6 * in[at]);
        }
    }

    /** Transforms a line in place. Its length is a power of two. */
    private static void fft(double[] data, int first, int stride, int length) {
        for (int i = 1; i < length; i++) {
            int reversed = Integer.reverse(i) >>> Integer.numberOfLeadingZeros(length - 1);
            for (int part = 0; part < 2 && i < reversed; part++) {
                double value = data[first + i * stride + part];
                data[first + i * stride + part] = data[first + reversed * stride + part];
                data[first + reversed * stride + part] = value;
            }
        }
        for (int half = 1; half < length; half *= 2) {
            for (int k = 0; k < half; k++) {
                double cos = Math.cos(Math.PI * k / half);
                double sin = -Math.sin(Math.PI * k / half);
                for (int a = first + k * stride; a < first + length * stride; a += 2 * half * stride) {
                    int b = a + half * stride;
                    double real = cos * data[b] - sin * data[b + 1];
                    double imaginary = cos * data[b + 1] + sin * data[b];
                    data[b] = data[a] - real;
                    data[b + 1] = data[a + 1] - imaginary;
                    data[a] += real;
                    data[a + 1] += imaginary;
                }
            }
        }
    }
}
