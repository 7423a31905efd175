package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.same;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Count;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.Struct;

/** Open MPI's sends, receives, requests and datatypes. */
final class OpenMpiMessageCases extends DialectCases {
    private static final class Particle extends Struct {
        final int charge = addByte();
        final int place = addDouble(2);
        final int id = addStruct(MPI.int2);

        @Override
        protected Fields newData() {
            return new Fields();
        }

        final class Fields extends Struct.Data {
            void fill(int seed) {
                putByte(charge, (byte) seed);
                putDouble(place, 1, seed + 0.5);
                this.<mpi.Int2, mpi.Int2.Data>getData(MPI.int2, id).putIndex(-seed);
            }

            String text() {
                return getByte(charge) + " " + getDouble(place, 1) + " "
                        + this.<mpi.Int2, mpi.Int2.Data>getData(MPI.int2, id).getIndex();
            }
        }
    }

    @Case
    void buffersAreRawMemoryFromIndexZero() {
        Intracomm world = legacy();
        ByteBuffer bigEndian =
                ByteBuffer.allocateDirect(8).putInt(rank + 1).putInt(0).limit(2);
        int[] got = new int[4];
        Status status = world.sendRecv(
                bigEndian, 2, MPI.INT, next, 3, MPI.slice(got, 1), 3, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
        same(got, new int[] {0, Integer.reverseBytes(previous + 1), 0, 0});
        same(
                new int[] {status.getSource(), status.getTag(), status.getCount(MPI.INT), status.getCount(MPI.SHORT)},
                new int[] {previous, 3, 2, 4});
        same(bigEndian.position(), 2);
        for (int count : new int[] {1, 100_000}) {
            IntBuffer shared = buffer(array(count + 2, i -> i + rank));
            world.sendRecvReplace(MPI.slice(shared, 2), count, MPI.INT, next, 0, previous, 0);
            same(content(shared), array(count + 2, i -> i + (i < 2 ? rank : previous)));
        }
    }

    @Case
    void aNewBufferIsFromTheSharedHeap() {
        Intracomm world = legacy();
        try (jmpi.Window window = world.toJmpi().createWindow(jmpi.Buf.of(MPI.newDoubleBuffer(3)))) {
            same(window.segment().byteSize(), 24);
        }
        same(MPI.newByteBuffer(1).order(), ByteOrder.nativeOrder());
        check(CompletableFuture.supplyAsync(() -> MPI.newLongBuffer(2)).join().isDirect(), "any thread gets a buffer");
    }

    @Case
    void oneBufferServesCallsOfOtherCountsAndTypes() {
        Intracomm world = legacy();
        IntBuffer out = buffer(1, 2, 3, 4);
        Datatype alternate = Datatype.createVector(2, 1, 2, MPI.INT);
        alternate.commit();
        int[] in = new int[2];
        for (int round = 0; round < 2; round++) {
            world.sendRecv(out, 1, alternate, rank, 0, in, 2, MPI.INT, rank, 0);
            same(in, new int[] {1, 3});
            same(
                    world.sendRecv(out, 1, MPI.INT, rank, 0, in, 2, MPI.INT, rank, 0)
                            .getCount(MPI.INT),
                    1);
            world.sendRecv(out, 2, MPI.INT, rank, 0, in, 2, MPI.INT, rank, 0);
            same(in, new int[] {1, 2});
        }
    }

    @Case
    void aRecentBufferIsStillChecked() {
        Intracomm world = legacy();
        Datatype two = Datatype.createContiguous(2, MPI.INT);
        two.commit();
        int[] out = new int[2];
        int[] in = new int[2];
        for (int round = 0; round < 3; round++) {
            out[1] = round;
            world.send(out, 1, two, rank, round);
            same(world.recv(in, 1, two, rank, MPI.ANY_TAG).getTag(), round);
            same(in[1], round);
        }
        fails(MPI.ERR_RANK, "dest", () -> world.send(out, 1, two, size, 0));
        two.free();
        fails(MPI.ERR_TYPE, "freed", () -> world.recv(in, 1, two, rank, 0));
    }

    @Case
    void anArrayIsPlainMemoryToo() {
        Intracomm world = legacy();
        int[] halves = {0x0002_0001, 7};
        world.allReduce(halves, 2, MPI.SHORT, MPI.SUM);
        same(halves, new int[] {size * 0x0002_0001, 7});
        long[] words = new long[1];
        same(
                world.sendRecv(halves, 5, MPI.BYTE, next, 0, words, 8, MPI.BYTE, previous, 0)
                        .getCount(MPI.BYTE),
                5);
        same(words[0], (7L << Integer.SIZE) + halves[0]);
    }

    @Case
    void aTypeMayReachBackFromASlice() {
        Intracomm world = legacy();
        Datatype backwards = Datatype.createVector(3, 1, -2, MPI.INT);
        backwards.commit();
        IntBuffer inner = MPI.slice(MPI.slice(buffer(0, 1, 2, 3, 4, 5), 2), 3);
        int[] got = new int[5];
        world.sendRecv(inner, 1, backwards, rank, 0, MPI.slice(got, 4), 1, backwards, rank, 0);
        same(got, new int[] {1, 0, 3, 0, 5});
        fails(MPI.ERR_COUNT, "outside its buffer", () -> world.send(MPI.slice(got, 3), 1, backwards, rank, 0));
    }

    @Case
    void everyModeOfSending() {
        Intracomm world = legacy();
        IntBuffer own = buffer(rank);
        IntBuffer in = MPI.newIntBuffer(12);
        Request[] receives = new Request[in.capacity()];
        Arrays.setAll(receives, tag -> world.iRecv(MPI.slice(in, tag), 1, MPI.INT, previous, tag));
        byte[] attached = new byte[MPI.BSEND_OVERHEAD];
        MPI.attachBuffer(attached);
        world.barrier();
        world.send(own, 1, MPI.INT, next, 0);
        world.bSend(own, 1, MPI.INT, next, 1);
        world.sSend(own, 1, MPI.INT, next, 2);
        world.rSend(own, 1, MPI.INT, next, 3);
        Prequest[] persistent = {
            world.sendInit(own, 1, MPI.INT, next, 4), world.bSendInit(own, 1, MPI.INT, next, 5),
            world.sSendInit(own, 1, MPI.INT, next, 6), world.rSendInit(own, 1, MPI.INT, next, 7)
        };
        Prequest.startAll(persistent);
        Request.waitAll(new Request[] {
            world.iSend(own, 1, MPI.INT, next, 8), world.ibSend(own, 1, MPI.INT, next, 9),
            world.isSend(own, 1, MPI.INT, next, 10), world.irSend(own, 1, MPI.INT, next, 11)
        });
        Request.waitAll(persistent);
        same(Stream.of(Request.waitAllStatus(receives)).mapToInt(Status::getTag).toArray(), array(12, tag -> tag));
        same(content(in), array(12, _ -> previous));
        check(
                receives[0].isNull() && !persistent[0].isNull() && MPI.detachBuffer() == attached,
                "the handles are as MPI says");
    }

    @Case
    void requestsCompleteOnceAndOnlyWhenAsked() {
        Intracomm world = legacy();
        IntBuffer in = MPI.newIntBuffer(3);
        Request[] requests = {MPI.REQUEST_NULL, null, null, null};
        IntStream.range(1, 4)
                .forEach(tag -> requests[tag] = world.iRecv(MPI.slice(in, tag - 1), 1, MPI.INT, rank, tag));
        check(Request.testAnyStatus(requests) == null && requests[1].testStatus() == null, "nothing has come");
        same(Request.testSome(requests), new int[0]);
        world.send(new int[] {7}, 1, MPI.INT, rank, 2);
        while (requests[2].getStatus() == null) {
            Thread.onSpinWait();
        }
        check(!Request.testAll(requests) && !requests[2].isNull(), "looking completes nothing");
        same(Request.waitAny(requests), 2);
        world.send(new int[] {8}, 1, MPI.INT, rank, 3);
        same(Request.waitSome(requests), new int[] {3});
        requests[1].cancel();
        check(Request.waitAnyStatus(requests).isCancelled(), "the receive was cancelled");
        same(content(in), new int[] {0, 7, 8});
        same(Request.waitAny(requests), MPI.UNDEFINED);
        same(Request.testAnyStatus(requests).getIndex(), MPI.UNDEFINED);
        same(Request.waitSome(requests), null);
        same(MPI.REQUEST_NULL.waitStatus().getSource(), MPI.ANY_SOURCE);
    }

    @Case
    void aPersistentRequestOutlivesItsDatatypeAndItsCommunicator() {
        Intracomm world = legacy();
        Datatype two = Datatype.createContiguous(2, MPI.INT);
        two.commit();
        IntBuffer in = MPI.newIntBuffer(2);
        Intracomm own = world.iDup();
        Prequest receive = own.recvInit(in, 1, two, rank, 0);
        check(own.getRequest().test(), "using the duplicate has completed its request");
        IntBuffer out = buffer(0, 5);
        Prequest send = own.sendInit(out, 2, MPI.INT, rank, 0);
        own.free();
        two.free();
        for (int round = 0; round < 2; round++) {
            receive.start();
            fails(MPI.ERR_REQUEST, "still running", receive::start);
            out.put(0, round);
            send.start();
            send.waitFor();
            receive.waitFor();
            same(content(in), new int[] {round, 5});
        }
        receive.free();
        check(receive.isNull(), "it was freed");
        fails(MPI.ERR_REQUEST, "freed", receive::start);
    }

    @Case
    void probes() {
        Intracomm world = legacy();
        Message message = new Message();
        check(world.iProbe(previous, 1) == null && message.imProbe(previous, 1, world) == null, "there is no message");
        world.bSend(new long[] {rank, 1, 2}, 3, MPI.LONG, next, 0);
        same(world.probe(previous, 0).getCount(MPI.LONG), 3);
        Status status = message.mProbe(MPI.ANY_SOURCE, 0, world);
        same(status.getCount(MPI.DOUBLE_COMPLEX), MPI.UNDEFINED);
        long[] got = new long[3];
        message.mRecv(got, 3, MPI.LONG);
        check(got[0] == previous && message.isNull(), "the message was received");
        message.mProbe(MPI.PROC_NULL, 0, world);
        check(message.isNoProc(), "it is from nobody");
        same(message.imRecv(null, 0, MPI.INT).waitStatus().getSource(), MPI.PROC_NULL);
        status.setElementsX(MPI.INT, new Count(1L << 33));
        same(status.getElementsX(MPI.INT).getCount(), 1L << 33);
        same(status.getElements(MPI.INT), MPI.UNDEFINED);
    }

    @Case
    void sizesCountBaseElementsOrForStructsAndPairsBytes() {
        legacy();
        Datatype column = Datatype.createHVector(3, 1, 16, MPI.INT);
        Datatype resized =
                Datatype.createResized(Datatype.createHIndexed(new int[] {2}, new int[] {8}, MPI.INT), -4, 40);
        Datatype struct =
                Datatype.createStruct(new int[] {1, 1}, new int[] {0, 8}, new Datatype[] {MPI.DOUBLE, MPI.INT});
        same(new int[] {column.getSize(), column.getExtent(), MPI.DOUBLE_COMPLEX.getExtent()}, new int[] {3, 9, 2});
        same(
                new int[] {resized.getLb(), resized.getExtent(), resized.getTrueLb(), resized.getTrueExtent()},
                new int[] {-1, 10, 2, 2});
        same(
                new int[] {struct.getSize(), struct.getExtent(), MPI.DOUBLE_INT.getSize(), MPI.INT2.getExtent()},
                new int[] {12, 16, 12, 8});
        same(MPI.INT.getName(), "MPI_INT");
    }

    @Case
    void structsTravelAndPack() {
        Intracomm world = legacy();
        Particle particle = new Particle();
        same(particle.getExtent(), 32);
        ByteBuffer out = MPI.newByteBuffer(64);
        particle.<Particle.Fields>getData(out, 1).fill(rank);
        byte[] packed = new byte[world.packSize(2, particle.getType()) + 4];
        int end = world.pack(new int[] {9}, 1, MPI.INT, packed, world.pack(out, 2, particle.getType(), packed, 0));
        same(end, 54);
        world.sendRecvReplace(packed, end, MPI.PACKED, next, 0, previous, 0);
        byte[] in = new byte[64];
        int[] last = new int[1];
        world.unpack(packed, world.unpack(packed, 0, in, 2, particle.getType()), last, 1, MPI.INT);
        same(
                particle.<Particle.Fields>getData(in, 1).text() + " " + last[0],
                previous + " " + (previous + 0.5) + " " + -previous + " 9");
    }

    @Case
    void badArgumentsNameTheirCause() {
        Intracomm world = legacy();
        int[] data = new int[2];
        Datatype type = Datatype.createContiguous(2, MPI.INT);
        fails(MPI.ERR_TYPE, "not committed", () -> world.send(data, 1, type, next, 0));
        type.free();
        fails(MPI.ERR_TYPE, "freed", () -> world.send(data, 1, type, next, 0));
        fails(MPI.ERR_TYPE, "null", () -> world.send(data, 1, MPI.DATATYPE_NULL, next, 0));
        fails(MPI.ERR_TYPE, "predefined", MPI.INT::free);
        fails(MPI.ERR_OP, "predefined", MPI.SUM::free);
        fails(MPI.ERR_COUNT, "outside its buffer", () -> world.send(data, 3, MPI.INT, next, 0));
        fails(MPI.ERR_COUNT, "-1", () -> world.send(data, -1, MPI.INT, next, 0));
        fails(MPI.ERR_RANK, "dest", () -> world.send(data, 1, MPI.INT, size, 0));
        fails(MPI.ERR_TAG, "tag", () -> world.send(data, 1, MPI.INT, next, -5));
        fails(MPI.ERR_BUFFER, "null", () -> world.send(null, 1, MPI.INT, next, 0));
        fails(MPI.ERR_BUFFER, "String", () -> world.send("text", 1, MPI.CHAR, next, 0));
        fails(MPI.ERR_ROOT, "root", () -> world.bcast(data, 1, MPI.INT, size));
        fails(MPI.ERR_TRUNCATE, "", () -> world.sendRecv(data, 2, MPI.INT, rank, 0, new int[1], 9, MPI.INT, rank, 0));
        fails(MPI.ERR_NO_SUCH_FILE, "missing", () -> new mpi.File(world, "missing", MPI.MODE_RDONLY));
        fails(MPI.ERR_PORT, "openPort", () -> world.connect("x", 0));
        same(
                world.sendRecv(null, 0, MPI.INT, rank, 0, null, 0, MPI.INT, rank, 0)
                        .getCount(MPI.INT),
                0);
    }

    @Case
    void filesHaveViewsPointersAndSplitCollectives() throws IOException {
        try (SharedFolder folder = new SharedFolder(comm)) {
            String name = folder.path.resolve("f").toString();
            mpi.File file = new mpi.File(MPI.COMM_WORLD, name, MPI.MODE_CREATE | MPI.MODE_RDWR);
            Datatype spaced = Datatype.createVector(2, 1, size, MPI.INT);
            spaced.commit();
            file.setView(4L * rank, MPI.INT, spaced, "external32");
            spaced.free();
            file.writeAllBegin(new int[] {rank, size + rank}, 2, MPI.INT);
            fails(MPI.ERR_REQUEST, "writeAllEnd", () -> file.readAllBegin(new int[1], 1, MPI.INT));
            same(file.writeAllEnd(null).getCount(MPI.INT), 2);
            file.seek(-1, MPI.SEEK_CUR);
            IntBuffer one = MPI.newIntBuffer(1);
            file.iRead(one, 1, MPI.INT).waitFor();
            same(one.get(0), size + rank);
            same(file.getView().getDataRep(), "external32");
            fails(MPI.ERR_UNSUPPORTED_DATAREP, "ebcdic", () -> file.setView(0, MPI.INT, MPI.INT, "ebcdic"));
            file.close();
            fails(MPI.ERR_FILE, "closed", file::getSize);
            int[] all = new int[2 * size];
            ByteBuffer.wrap(folder.read(Path.of(name))).asIntBuffer().get(all);
            same(all, IntStream.range(0, all.length).toArray());
        }
    }
}
