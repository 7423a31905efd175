import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;

/** Passes a token once round all ranks; each adds its rank to it. */
public final class Ring {
    private static final int TOKEN_TAG = 0;

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            int next = (world.rank() + 1) % world.size();
            int previous = Math.floorMod(world.rank() - 1, world.size());
            int[] token = {0};
            if (world.rank() == 0) {
                world.sendRecv(Buf.of(new int[] {0}), next, TOKEN_TAG, Buf.of(token), previous, TOKEN_TAG);
                System.out.println("The token came back as " + token[0]);
            } else {
                world.recv(Buf.of(token), previous, TOKEN_TAG);
                token[0] += world.rank();
                world.send(Buf.of(token), next, TOKEN_TAG);
            }
        }
    }
}
