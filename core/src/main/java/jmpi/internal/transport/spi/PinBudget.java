package jmpi.internal.transport.spi;

import java.util.OptionalLong;

/**
 * The most memory that a rank pins.
 *
 * @param lockLimitBytes {@code ulimit -l}, past which the kernel refuses
 * @param isGiven whether the user set it
 */
public record PinBudget(long bytes, long lockLimitBytes, boolean isGiven) {
    private static final int SHARE_OF_MEMORY = 8;

    /** Without a setting, it is the lock limit or an eighth of the rank's share of memory, whichever is less. */
    public static PinBudget of(OptionalLong given, long lockLimitBytes, long memoryBytesPerRank) {
        long derived = Math.min(lockLimitBytes, memoryBytesPerRank / SHARE_OF_MEMORY);
        return new PinBudget(given.orElse(derived), lockLimitBytes, given.isPresent());
    }

    /** Returns the budget, capped at the lock limit. A setting may exceed that limit, as privileged processes can. */
    public long safeBytes() {
        return Math.min(bytes, lockLimitBytes);
    }
}
