package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.same;

import mpi.Intracomm;
import mpi.MPI;

/** The receiver's array gives {@code MPI.OBJECT} a type. */
final class MpjObjectCases extends DialectCases {
    @Case
    void objectsThatDoNotFitAreNotRead() {
        Intracomm world = legacy();
        Object[] out = {"fits", new ObjectCases.Unreadable()};
        String[] in = new String[2 * size];
        fails(
                MPI.ERR_TYPE,
                "Unreadable",
                () -> world.Sendrecv(out, 0, 2, MPI.OBJECT, next, 0, in, 0, 2, MPI.OBJECT, previous, 0));
        fails(MPI.ERR_TYPE, "Unreadable", () -> world.Allgather(out, 0, 2, MPI.OBJECT, in, 0, 2, MPI.OBJECT));
        byte[] packed = new byte[1000];
        world.Pack(out, 0, 2, MPI.OBJECT, packed, 0);
        fails(MPI.ERR_TYPE, "Unreadable", () -> world.Unpack(packed, 0, in, 0, 2, MPI.OBJECT));
        same(in, new String[2 * size]);
    }

    @Case
    void objectsOfSeveralClassesFitTheirSupertype() {
        Object[] out = {1, null, 2.5};
        Number[] in = new Number[3];
        legacy().Sendrecv(out, 0, 3, MPI.OBJECT, next, 0, in, 0, 3, MPI.OBJECT, previous, 0);
        same(in, out);
    }
}
