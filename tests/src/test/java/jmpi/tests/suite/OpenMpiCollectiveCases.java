package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.same;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.Stream;
import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.GraphComm;
import mpi.Group;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Op;
import mpi.UserFunction;
import mpi.Win;

/** Open MPI's collectives, communicators and windows. */
final class OpenMpiCollectiveCases extends DialectCases {
    @Case
    void gatherAndScatterInEveryForm() {
        Intracomm world = legacy();
        int root = size - 1;
        boolean isRoot = rank == root;
        int[] ones = array(size + 1, _ -> 1);
        int[] reversed = array(size, i -> root - i);
        int[] all = isRoot ? new int[size] : null;
        world.gather(new int[] {rank}, 1, MPI.INT, all, 1, isRoot ? MPI.INT : null, root);
        same(all, isRoot ? array(size, i -> i) : null);
        IntBuffer one = isRoot ? buffer(array(size, i -> i == root ? 10 + root : 0)) : buffer(10 + rank);
        world.iGather(one, 1, MPI.INT, root).waitFor();
        same(content(one), isRoot ? array(size, i -> 10 + i) : new int[] {10 + rank});
        if (isRoot) {
            world.scatterv(one, ones, reversed, MPI.INT, root);
            world.iGatherv(one, ones, array(size, i -> i), MPI.INT, root).waitFor();
            same(content(one), array(size, i -> 10 + (i == root ? i : root - i)));
        } else {
            world.scatterv(one, 1, MPI.INT, root);
            world.iGatherv(one, 1, MPI.INT, root).waitFor();
        }
        int[] dealt = isRoot ? array(size, i -> 20 + i) : new int[1];
        world.scatter(dealt, 1, MPI.INT, root);
        same(dealt[isRoot ? root : 0], 20 + rank);
        world.bcast(dealt, 1, MPI.INT, root);
        same(dealt[0], 20);
    }

    @Case
    void aBroadcastMayBeShorterThanItsReceivers() {
        Intracomm world = legacy();
        for (int room : new int[] {4, 100_000}) {
            char[] text = rank == 0 ? "abc".toCharArray() : "-".repeat(room).toCharArray();
            world.bcast(text, text.length, MPI.CHAR, 0);
            same(new String(text), rank == 0 ? "abc" : "abc" + "-".repeat(room - 3));
        }
        int[] data = array(rank == 2 ? 1 : 2, _ -> rank);
        if (rank == 2) {
            fails(MPI.ERR_TRUNCATE, "8 bytes", () -> world.bcast(data, 1, MPI.INT, 0));
        } else {
            world.bcast(data, 2, MPI.INT, 0);
        }
        same(data[0], rank == 2 ? 2 : 0);
    }

    @Case
    void aWindowEndsWithItsBufferAndMayForbidLocks() {
        Info info = new Info();
        info.set("no_locks", "true");
        Win win = new Win(MPI.newIntBuffer(1), 4, 1, info, legacy());
        win.setErrhandler(MPI.ERRORS_RETURN);
        fails(MPI.ERR_RMA_SYNC, "no_locks", () -> win.lock(MPI.LOCK_SHARED, 0, 0));
        fails(MPI.ERR_RMA_SYNC, "no_locks", () -> win.lockAll(0));
        win.fence(0);
        fails(MPI.ERR_DISP, "outside", () -> win.put(buffer(1), 1, MPI.INT, next, 1, 1, MPI.INT));
        win.free();
    }

    @Case
    void columnsAreGatheredInPlaceAndExchanged() {
        Intracomm world = legacy();
        Datatype column = Datatype.createResized(Datatype.createVector(2, 1, size, MPI.INT), 0, Integer.BYTES);
        column.commit();
        int[] matrix = array(2 * size, i -> i % size == rank ? i : -1);
        world.allGather(matrix, 1, column);
        same(matrix, array(2 * size, i -> i));
        IntBuffer in = MPI.newIntBuffer(2 * size);
        world.iAllToAll(buffer(matrix), 1, column, in, 2, MPI.INT).waitFor();
        same(content(in), array(2 * size, i -> rank + i % 2 * size));
        Datatype[] types = Stream.generate(() -> MPI.INT).limit(size).toArray(Datatype[]::new);
        int[] ones = array(size, _ -> 1);
        world.allToAllw(
                buffer(array(size, i -> 10 * rank + i)),
                ones,
                array(size, i -> 4 * i),
                types,
                in,
                ones,
                array(size, i -> 8 * i),
                types);
        same(array(size, i -> in.get(2 * i)), array(size, i -> 10 * i + rank));
        int[] same = array(size, i -> i == 0 ? rank : -1);
        world.allGatherv(same, 1, MPI.INT, same, ones, array(size, i -> i), MPI.INT);
        same(same, array(size, i -> i));
    }

    @Case
    void reductions() {
        Intracomm world = legacy();
        int[] sum = {rank};
        world.allReduce(null, sum, 1, MPI.INT, MPI.SUM);
        same(sum[0], total());
        byte[] most = {(byte) (rank == 0 ? 200 : 100)};
        world.allReduce(most, 1, MPI.BYTE, MPI.MAX);
        same(most[0], (byte) 200);
        for (int round = 0; round < 2; round++) {
            // The second round takes the short way for recent buffers, on which the dialects must still differ.
            most[0] = (byte) (rank == 0 ? 200 : 100);
            world.Allreduce(most, 0, most, 0, 1, MPI.BYTE, MPI.MAX);
            same(most[0], size == 1 ? (byte) 200 : 100);
            most[0] = (byte) (rank == 0 ? 200 : 100);
            world.allReduce(most, 1, MPI.BYTE, MPI.MAX);
            same(most[0], (byte) 200);
        }
        IntBuffer below = buffer(-1);
        world.iExScan(buffer(1), below, 1, MPI.INT, MPI.SUM).waitFor();
        same(below.get(0), rank == 0 ? -1 : rank);
        int[] parts = array(size, i -> i + rank);
        world.reduceScatter(parts, array(size, _ -> 1), MPI.INT, MPI.SUM);
        same(parts[0], size * rank + total());
        ByteBuffer pair = MPI.newByteBuffer(16);
        DoubleInt.Data best = MPI.doubleInt.getData(pair);
        best.putValue(-rank);
        best.putIndex(rank);
        world.iAllReduce(pair, 1, MPI.DOUBLE_INT, MPI.MINLOC).waitFor();
        same(best.getIndex(), size - 1);
        double[] powers = new double[4];
        DoubleComplex.get(powers, 1).putImag(1);
        Comm.reduceLocal(powers.clone(), powers, 2, MPI.DOUBLE_COMPLEX, MPI.PROD);
        same(powers[2], -1.0);
    }

    @Case
    void aUsersFunctionGetsArraysOrBuffersInRankOrder() {
        Intracomm world = legacy();
        Datatype two = Datatype.createContiguous(2, MPI.INT);
        two.commit();
        Op onArrays = new Op(
                new UserFunction() {
                    @Override
                    public void call(Object in, Object inOut, int count, Datatype type) {
                        check(type == two, "the function gets the program's datatype");
                        for (int i = 0; i < 2 * count; i += 2) {
                            ((int[]) inOut)[i] = ((int[]) in)[i];
                        }
                    }
                },
                false);
        int[] firstAndLast = array(40_000, _ -> rank);
        world.allReduce(firstAndLast, 20_000, two, onArrays);
        same(firstAndLast, array(40_000, i -> i % 2 * (size - 1)));
        Op onBuffers = new Op(
                new UserFunction() {
                    @Override
                    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                        inOut.putLong(0, 10 * in.getLong(0) + inOut.getLong(0));
                    }
                },
                false);
        long[] digits = {rank + 1};
        world.reduce(digits, 1, MPI.LONG, onBuffers, 0);
        check(rank > 0 || digits[0] % 10 == size, "the last rank's digit is last");
        onBuffers.free();
        fails(MPI.ERR_OP, "freed", () -> world.scan(digits, 1, MPI.LONG, onBuffers));
    }

    @Case
    void communicatorsGroupsAndAttributes() {
        Intracomm world = legacy();
        Intracomm others = world.split(rank == 0 ? MPI.UNDEFINED : 1, -rank);
        same(others.isNull(), rank == 0);
        Group rest = world.getGroup().excl(new int[] {0});
        if (rank > 0) {
            same(Group.compare(others.getGroup(), rest), size > 2 ? MPI.SIMILAR : MPI.IDENT);
            others.free();
        }
        fails(MPI.ERR_COMM, "null", others::barrier);
        int key = Comm.createKeyval();
        int[] value = {1};
        world.setAttr(key, value);
        value[0] = 2;
        Intracomm copy = world.iDup();
        copy.getRequest().waitFor();
        world.deleteAttr(key);
        same(
                new Object[] {copy.getAttr(key), world.getAttr(key), copy.getErrhandler()},
                new Object[] {new int[] {1}, null, MPI.ERRORS_RETURN});
        same(Comm.compare(world, copy), MPI.CONGRUENT);
        fails(MPI.ERR_KEYVAL, "keyval", () -> copy.getAttr(Win.createKeyval()));
        Info info = new Info();
        info.set("a", "b");
        same(copy.dupWithInfo(info).getInfo().get("a"), "b");
        fails(MPI.ERR_INFO_NOKEY, "c", () -> info.delete("c"));
        check(
                Intracomm.fromJmpi(mpi.world()) == MPI.COMM_WORLD && world.toJmpi() == comm,
                "both APIs see one communicator");
        same(
                world.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL).getSize(),
                comm.splitShared(0).size());
    }

    @Case(minRanks = 3)
    void twoGroups() {
        Intracomm world = legacy();
        boolean isFirst = rank < 2;
        Intercomm inter = world.createIntercomm(world.split(isFirst ? 0 : 1, 0), 0, isFirst ? 2 : 0, 5);
        int root = !isFirst ? 1 : rank == 1 ? MPI.ROOT : MPI.PROC_NULL;
        int[] all = rank == 1 ? new int[inter.getRemoteSize()] : null;
        inter.gather(isFirst ? null : new int[] {rank}, 1, MPI.INT, all, 1, MPI.INT, root);
        same(all, rank == 1 ? array(size - 2, i -> i + 2) : null);
        int[] sum = new int[1];
        inter.reduce(isFirst ? null : new int[] {rank}, rank == 1 ? sum : null, 1, MPI.INT, MPI.SUM, root);
        same(sum[0], rank == 1 ? total() - 1 : 0);
        same(inter.dup().merge(isFirst).getRank(), (rank + size - 2) % size);
    }

    @Case
    void topologies() {
        Intracomm world = legacy();
        int[] dims = {0};
        CartComm.createDims(size, dims);
        fails(MPI.ERR_DIMS, "do not fit", () -> CartComm.createDims(6, new int[] {0, 5}));
        CartComm ring = world.createCart(dims, new boolean[] {true}, true).dup();
        same(
                new int[] {ring.shift(0, 1).getRankDest(), ring.getTopo().getCoord(0), ring.getTopology()},
                new int[] {next, rank, MPI.CART});
        int[] around = new int[2];
        ring.neighborAllGather(new int[] {rank}, 1, MPI.INT, around, 1, MPI.INT);
        same(around, new int[] {previous, next});
        GraphComm graph = world.createGraph(array(size, i -> i + 1), array(size, i -> size - 1 - i), false);
        same(new int[] {graph.getDims().getIndex(rank), graph.getNeighbors(0)[0]}, new int[] {rank + 1, size - 1});
        GraphComm chain = world.createDistGraph(
                new int[] {rank}, new int[] {1}, new int[] {next}, new int[] {rank}, MPI.INFO_NULL, false);
        same(chain.getDistGraphNeighbors().getSourceWeight(0), previous);
        IntBuffer in = MPI.newIntBuffer(2);
        chain.iNeighborAllToAllv(
                        buffer(0, rank),
                        new int[] {1},
                        new int[] {1},
                        MPI.INT,
                        in,
                        new int[] {1},
                        new int[] {1},
                        MPI.INT)
                .waitFor();
        same(in.get(1), previous);
    }

    @Case
    void windows() {
        Intracomm world = legacy();
        for (IntBuffer memory : List.of(
                MPI.newIntBuffer(4),
                ByteBuffer.allocateDirect(16).order(ByteOrder.nativeOrder()).asIntBuffer())) {
            Win win = new Win(memory, 4, 2, MPI.INFO_NULL, world);
            same(win.getAttr(MPI.WIN_DISP_UNIT), (Object) 8);
            win.setErrhandler(MPI.ERRORS_RETURN);
            fails(MPI.ERR_RMA_SYNC, "epoch", () -> win.put(buffer(1), 1, MPI.INT, next, 0, 1, MPI.INT));
            win.fence(MPI.MODE_NOPRECEDE);
            win.put(buffer(rank, 7), 2, MPI.INT, next, 1, 2, MPI.INT);
            win.accumulate(buffer(rank), 1, MPI.INT, 0, 0, 1, MPI.INT, MPI.SUM);
            win.fence(MPI.MODE_NOSUCCEED);
            same(content(memory), new int[] {rank == 0 ? total() : 0, 0, previous, 7});
            world.barrier();
            IntBuffer got = buffer(-1, -1, -1, -1);
            win.lock(MPI.LOCK_EXCLUSIVE, next, 0);
            win.compareAndSwap(buffer(40), buffer(rank), got, MPI.INT, next, 1);
            win.fetchAndOp(null, MPI.slice(got, 1), MPI.INT, next, 1, MPI.NO_OP);
            win.rGet(MPI.slice(got, 2), 2, MPI.INT, next, 0, 1, MPI.INT).waitFor();
            fails(MPI.ERR_DISP, "outside", () -> win.get(got, 1, MPI.INT, next, 2, 1, MPI.INT));
            win.unlock(next);
            same(content(got), new int[] {rank, 40, next == 0 ? total() : 0, -1});
            win.free();
            fails(MPI.ERR_WIN, "freed", win::sync);
        }
    }
}
