package jmpi.launcher;

/** Why a job failed: the launcher's exit status and its one message. */
record Failure(int status, String message) {
    /** A job that failed never exits with 0, whatever its rank did. */
    static Failure ofRank(int rank, int status, String cause) {
        int lowByte = status & 0xFF;
        return new Failure(lowByte == 0 ? 1 : lowByte, "rank " + rank + " " + cause);
    }
}
