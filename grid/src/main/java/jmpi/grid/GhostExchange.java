package jmpi.grid;

import java.util.List;
import java.util.stream.Stream;
import jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/**
 * Fills the ghosts of some fields, or adds them to their owners. Each neighbour gets one message for all the fields.
 * The plan is made at the first use, and later uses allocate nothing.
 *
 * <pre>{@code
 * exchange.start();
 * u.forEachInteriorRow(stencil);
 * exchange.finish();
 * u.forEachBoundaryRow(stencil);
 * }</pre>
 *
 * <p>All ranks start their exchanges in the same order. The first start on a communicator may wait for the other ranks.
 */
public final class GhostExchange {
    private final List<Field<?>> fields;
    private @Nullable GhostPlan fill;
    private @Nullable GhostPlan add;
    private @Nullable GhostPlan running;

    private GhostExchange(List<Field<?>> fields) {
        this.fields = fields;
    }

    /** Returns the exchange of fields on one communicator. Their types and grids may differ. */
    public static GhostExchange of(Field<?>... fields) {
        if (Stream.of(fields).map(field -> field.grid.comm()).distinct().count() != 1) {
            throw new MpiException(MpiException.Reason.TOPOLOGY, "an exchange needs fields, all on one communicator");
        }
        return new GhostExchange(Stream.of(fields).distinct().toList());
    }

    /** Collectively sets each ghost to its owner's value. */
    public void exchange() {
        start();
        finish();
    }

    /**
     * Starts an {@link #exchange} of the values that the cells have now. Leave the ghosts alone until {@link #finish}.
     */
    public void start() {
        checkIdle();
        if (fill == null) {
            fill = new GhostPlan(fields, false);
        }
        fill.start();
        running = fill;
    }

    /** Collectively adds each ghost to its owner's value. The ghosts stay as they are. */
    public void addToOwners() {
        startAdding();
        finish();
    }

    /** Starts an {@link #addToOwners} of the values that the ghosts have now. The owners may be added to meanwhile. */
    public void startAdding() {
        checkIdle();
        if (add == null) {
            add = new GhostPlan(fields, true);
        }
        add.start();
        running = add;
    }

    /** Waits for the messages of what was started, and stores their values. */
    public void finish() {
        if (!(running instanceof GhostPlan plan)) {
            throw new MpiException(MpiException.Reason.STATE, "no exchange has been started");
        }
        running = null;
        plan.finish();
    }

    private void checkIdle() {
        if (running != null) {
            throw new MpiException(MpiException.Reason.STATE, "the exchange is still running; call finish first");
        }
    }
}
