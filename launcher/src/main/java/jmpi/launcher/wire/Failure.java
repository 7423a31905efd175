package jmpi.launcher.wire;

import java.io.Serializable;

/** Why a job failed: the launcher's exit status and its one message. */
public record Failure(int status, String message) implements Serializable {
    /** A job that failed never exits with 0, whatever its rank did. */
    public static Failure ofRank(String rank, int status, String cause) {
        int lowByte = status & 0xFF;
        return new Failure(lowByte == 0 ? 1 : lowByte, rank + " " + cause);
    }
}
