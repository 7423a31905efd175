package jmpi.internal.startup.setup;

import java.io.IOException;

/** A reason why the job cannot start, which all its ranks know, so that only one need say it. */
public final class StartupFailure extends IOException {
    private static final long serialVersionUID = 1;

    /** The rank that tells the user. */
    public final int reportingRank;

    StartupFailure(int reportingRank, String message) {
        super(message);
        this.reportingRank = reportingRank;
    }
}
