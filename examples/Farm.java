import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import jmpi.Mpi;
import jmpi.MpiExecutor;

/**
 * A task farm: rank 0 hands out numbers, and the others test them. Under {@code jmpirun --keep-going} you can kill
 * workers while it runs.
 */
public final class Farm {
    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            MpiExecutor.run(mpi.world(), pool -> {
                List<CompletableFuture<Boolean>> answers = IntStream.range(0, 1300)
                        .mapToObj(n -> pool.submit(() ->
                                BigInteger.TWO.pow(n).subtract(BigInteger.ONE).isProbablePrime(20)))
                        .toList();
                System.out.println("2^n - 1 is prime for n in "
                        + IntStream.range(0, 1300)
                                .filter(n -> answers.get(n).join())
                                .boxed()
                                .toList());
            });
        }
    }
}
