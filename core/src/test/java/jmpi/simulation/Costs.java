package jmpi.simulation;

/**
 * What things take on the virtual clock.
 *
 * @param registrationNs for each registration, beside its pages
 * @param pageNs to register a page; giving it up takes half as long again
 * @param jitterNs each trip, and now and then a rank, is held up by a random time below this, to vary the schedule
 */
public record Costs(int rails, long registrationNs, long pageNs, long jitterNs) {
    public static final long TRIP_NS = 1000;

    /** 200 Gb/s. */
    public static final double RAIL_BYTES_PER_NS = 25;

    public static final double COPY_BYTES_PER_NS = 16;

    /** For a rank to post or to handle a packet, a read or a write. */
    public static final long OPERATION_NS = 100;

    public static final Costs MODEL = new Costs(1, 0, 100, 0);
    public static final Costs SHUFFLING = new Costs(2, 0, 100, 20_000);

    public double linkBytesPerNs() {
        return rails * RAIL_BYTES_PER_NS;
    }
}
