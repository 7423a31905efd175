import java.nio.DoubleBuffer;
import java.util.List;
import java.util.Random;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.Request;
import jmpi.Type;
import mpi.Intracomm;
import mpi.MPI;

/**
 * Makes the calls that most programs make, on two ranks. {@code make-archives} runs it to learn which classes and
 * lambdas those need, so that a job finds them in an archive.
 */
public final class CommonCalls {
    private CommonCalls() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            MPI.fromJmpi(mpi);
            for (int count : new int[] {2, 20_000}) {
                ofJmpi(mpi, count);
                ofMpj(MPI.COMM_WORLD, count);
                ofOpenMpi(MPI.COMM_WORLD, count);
            }
            System.out.printf("%d ranks, %.3f s%n", mpi.world().size(), new Random().nextDouble() + MPI.Wtime());
        }
    }

    private static void ofJmpi(Mpi mpi, int count) {
        Comm world = mpi.world();
        int peer = 1 - world.rank();
        Buf own = Buf.of(new double[count]);
        for (Buf all : List.of(Buf.of(new double[2 * count]), mpi.allocate(Type.DOUBLE, 2L * count))) {
            Buf part = all.slice(0, count);
            Request.waitAll(world.irecv(part, peer, 0), world.isend(own, peer, 0));
            Request.waitAll(world.recvInit(own, peer, 0).start(), world.sendInit(part, peer, 0).start());
            world.sendRecv(part, peer, 0, own, peer, 0);
            world.allReduce(own, part, Op.SUM);
            world.nonblocking().allReduce(own, part, Op.MAX).waitFor();
            world.allGather(own, all);
        }
        world.objects(String.class).allGather("rank " + world.allReduce(1.0, Op.SUM));
        world.split(0, 0).close();
        world.dup().close();
    }

    private static void ofMpj(Intracomm world, int count) {
        int peer = 1 - world.Rank();
        int[] own = new int[count];
        int[] all = new int[2 * count];
        int[] counts = {count, count};
        int[] offsets = {0, count};
        Object[] objects = {"text"};
        mpi.Request.Waitall(new mpi.Request[] {
            world.Irecv(all, 0, count, MPI.INT, MPI.ANY_SOURCE, 0), world.Isend(own, 0, count, MPI.INT, peer, 0)
        });
        world.Send(objects, 0, 1, MPI.OBJECT, peer, 0);
        world.Probe(peer, 0).Get_count(MPI.OBJECT);
        world.Recv(objects, 0, 1, MPI.OBJECT, peer, 0);
        world.Bcast(objects, 0, 1, MPI.OBJECT, 0);
        world.Gather(objects, 0, 1, MPI.OBJECT, new Object[2], 0, 1, MPI.OBJECT, 0);
        world.Scatter(new Object[2], 0, 1, MPI.OBJECT, objects, 0, 1, MPI.OBJECT, 0);
        world.Bcast(own, 0, count, MPI.INT, 0);
        world.Gather(own, 0, count, MPI.INT, all, 0, count, MPI.INT, 0);
        world.Gatherv(own, 0, count, MPI.INT, all, 0, counts, offsets, MPI.INT, 0);
        world.Scatter(all, 0, count, MPI.INT, own, 0, count, MPI.INT, 0);
        world.Scatterv(all, 0, counts, offsets, MPI.INT, own, 0, count, MPI.INT, 0);
        world.Allgatherv(own, 0, count, MPI.INT, all, 0, counts, offsets, MPI.INT);
        world.Alltoallv(all, 0, counts, offsets, MPI.INT, new int[2 * count], 0, counts, offsets, MPI.INT);
        world.Reduce(own, 0, all, 0, count, MPI.INT, MPI.SUM, 0);
        world.Split(0, 0).Free();
    }

    private static void ofOpenMpi(Intracomm world, int count) {
        int peer = 1 - world.getRank();
        DoubleBuffer own = MPI.newDoubleBuffer(count);
        double[] all = new double[2 * count];
        int[] counts = {count, count};
        int[] offsets = {0, count};
        mpi.Request sending = world.iSend(own, count, MPI.DOUBLE, peer, 0);
        world.recv(all, count, MPI.DOUBLE, peer, 0).getCount(MPI.DOUBLE);
        sending.waitFor();
        world.bcast(own, count, MPI.DOUBLE, 0);
        world.gather(own, count, MPI.DOUBLE, all, count, MPI.DOUBLE, 0);
        world.gatherv(own, count, MPI.DOUBLE, all, counts, offsets, MPI.DOUBLE, 0);
        world.scatter(all, count, MPI.DOUBLE, own, count, MPI.DOUBLE, 0);
        world.scatterv(all, counts, offsets, MPI.DOUBLE, own, count, MPI.DOUBLE, 0);
        world.allReduce(own, count, MPI.DOUBLE, MPI.SUM);
        world.reduce(own, count, MPI.DOUBLE, MPI.MAX, 0);
    }
}
