package jmpi.tests.files;

import java.util.List;
import java.util.Map;
import mpi.Datatype;
import mpi.File;
import mpi.MPI;
import mpi.MPIException;

/** Prints each wrong call of package {@code mpi} whose error class is not the one that MPICH gives. */
final class ErrorClasses {
    private ErrorClasses() {}

    public static void main(String[] args) {
        MPI.Init(args);
        String name = args[0] + "/f";
        int[] one = new int[1];
        File writeOnly = open(name, MPI.MODE_CREATE | MPI.MODE_WRONLY);
        File readOnly = open(name, MPI.MODE_RDONLY);
        File sequential = open(name, MPI.MODE_WRONLY | MPI.MODE_SEQUENTIAL);
        Datatype empty = Datatype.createContiguous(0, MPI.INT);
        empty.commit();
        List<Map.Entry<Integer, Runnable>> calls = List.of(
                Map.entry(MPI.ERR_BAD_FILE, () -> open(name + "x".repeat(9000), MPI.MODE_CREATE | MPI.MODE_RDWR)),
                Map.entry(MPI.ERR_BAD_FILE, () -> open(args[0], MPI.MODE_RDWR)),
                Map.entry(MPI.ERR_BAD_FILE, () -> open(name + "/below", MPI.MODE_RDWR)),
                Map.entry(MPI.ERR_BAD_FILE, () -> open("a\0b", MPI.MODE_RDWR)),
                Map.entry(MPI.ERR_BAD_FILE, () -> File.delete(args[0])),
                Map.entry(MPI.ERR_NO_SUCH_FILE, () -> open("", MPI.MODE_RDWR)),
                Map.entry(MPI.ERR_NO_SUCH_FILE, () -> File.delete(name + "-missing")),
                Map.entry(MPI.ERR_AMODE, () -> open(name, MPI.MODE_RDWR | MPI.MODE_SEQUENTIAL)),
                Map.entry(MPI.ERR_ACCESS, () -> writeOnly.readAll(one, 1, MPI.INT)),
                Map.entry(MPI.ERR_READ_ONLY, () -> readOnly.write(one, 1, MPI.INT)),
                Map.entry(MPI.ERR_READ_ONLY, () -> readOnly.setSize(1)),
                Map.entry(MPI.ERR_ARG, () -> writeOnly.writeAt(-1, one, 1, MPI.INT)),
                Map.entry(MPI.ERR_ARG, () -> writeOnly.seek(-1, MPI.SEEK_SET)),
                Map.entry(MPI.ERR_ARG, () -> writeOnly.setSize(-1)),
                Map.entry(MPI.ERR_ARG, () -> writeOnly.setView(-1, MPI.INT, MPI.INT, "native")),
                Map.entry(MPI.ERR_ARG, () -> writeOnly.setView(0, MPI.INT, MPI.SHORT, "native")),
                Map.entry(MPI.ERR_UNSUPPORTED_OPERATION, () -> sequential.write(one, 1, MPI.INT)),
                Map.entry(MPI.SUCCESS, () -> sequential.writeShared(one, 1, MPI.INT)),
                Map.entry(
                        MPI.SUCCESS,
                        () -> open(name, MPI.MODE_RDWR | MPI.MODE_EXCL).close()),
                Map.entry(MPI.SUCCESS, () -> readOnly.setView(0, empty, empty, "native")),
                Map.entry(MPI.SUCCESS, () -> readOnly.readAll(one, 1, MPI.INT)));
        for (int call = 0; call < calls.size(); call++) {
            int found = MPI.SUCCESS;
            try {
                calls.get(call).getValue().run();
            } catch (MPIException e) {
                found = e.getErrorClass();
            }
            if (found != calls.get(call).getKey()) {
                System.out.println("call " + call + " gave " + found);
            }
        }
        List.of(writeOnly, readOnly, sequential).forEach(File::close);
        MPI.Finalize();
    }

    private static File open(String name, int amode) {
        return new File(MPI.COMM_WORLD, name, amode);
    }
}
