package jmpi.tests.launcher;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import mpi.MPI;

/** A rank prints what its launcher says of it. With an argument, rank 0 then has a shell run a copy of this program. */
public final class Lineage {
    private Lineage() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        System.out.println(rank + " of " + MPI.COMM_WORLD.getSize() + " runs " + MPI.COMM_WORLD.getAttr(MPI.APPNUM)
                + " of [" + MPI.INFO_ENV.get("ompi_np") + "] in " + MPI.COMM_WORLD.getAttr(MPI.UNIVERSE_SIZE));
        boolean startsChildren = rank == 0 && args.length > 0;
        if (startsChildren) {
            runChild();
        }
        MPI.Finalize();
        if (startsChildren) {
            runChild();
        }
    }

    private static void runChild() throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "\"$@\"; exit $?", "sh"));
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Lineage.class.getName()));
        Process child =
                new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
        System.out.println("child " + new String(child.getInputStream().readAllBytes()).strip());
        child.waitFor();
    }
}
