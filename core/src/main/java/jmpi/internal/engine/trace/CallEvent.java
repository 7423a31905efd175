package jmpi.internal.engine.trace;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Threshold;

/** One call, for the flight recorder. Its name and fields are what users' scripts read. */
@Name("jmpi.Call")
@Label("MPI Call")
@Category("jmpi")
@Threshold("100 us")
public final class CallEvent extends Event {
    @Label("Rank")
    @Description("In the world")
    int rank;

    @Label("Call")
    String call = "";

    @Label("Communicator")
    String communicator = "";

    @Label("Peer")
    @Description("The destination, source or root; -1 for any or none")
    int peer;

    @Label("Tag")
    int tag;

    @Label("Length")
    @DataAmount
    long bytes;

    CallEvent() {}
}
