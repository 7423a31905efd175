package jmpi.internal.services.dynamic;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import jmpi.MpiException;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.Introduction;
import jmpi.internal.comm.LeaderLink;
import jmpi.internal.startup.join.PortConnection;
import jmpi.internal.startup.pmi.PmiLine;

/** The connection of a JVM that {@link ChildJvms} started to the one that started it. */
public final class ParentLink implements LeaderLink {
    /** The system property that holds "rank/size". Unlike a variable, it is not inherited by this JVM's children. */
    public static final String PLACE = "jmpi.spawnedAs";

    /** The environment variable with the parent's port name. The name is secret, and command lines are public. */
    static final String PORT = "_JMPI_PARENT_PORT";

    public final int rank;
    public final int size;
    private final PortConnection parent;

    public ParentLink() {
        String[] place = System.getProperty(PLACE).split("/", 2);
        this.rank = Integer.parseInt(place[0]);
        this.size = Integer.parseInt(place[1]);
        try {
            this.parent = PortConnection.connect(requireNonNull(System.getenv(PORT), PORT));
            parent.send(place[0]);
        } catch (IOException e) {
            throw lost(e);
        }
    }

    public String[] allGather(String text) throws IOException {
        return PmiLine.split(parent.exchange(text)).toArray(String[]::new);
    }

    /** Follows the last {@link #allGather}, and returns the communicator with the parents. */
    public CommImpl meetParents(CommImpl world) {
        try {
            parent.send("");
        } catch (IOException e) {
            throw lost(e);
        }
        CommImpl parents = world.guard.call(() -> Introduction.run(world, 0, this));
        Thread.ofVirtual().name("jmpi-parent").start(this::endWithParent);
        return parents;
    }

    @Override
    public String exchange(String own) {
        try {
            return parent.exchange(own);
        } catch (IOException e) {
            throw lost(e);
        }
    }

    private void endWithParent() {
        try {
            var _ = parent.receive();
        } catch (IOException e) {
            Runtime.getRuntime().halt(1);
        }
    }

    private static MpiException lost(IOException cause) {
        return new MpiException(
                MpiException.Reason.SPAWN, "the rank that spawned this one is gone: " + cause.getMessage(), cause);
    }
}
