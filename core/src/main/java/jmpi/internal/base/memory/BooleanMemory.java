package jmpi.internal.base.memory;

/** A {@code boolean[]}, which has no segment view. It travels as bytes of 0 and 1. */
public final class BooleanMemory extends ConvertedMemory {
    private final boolean[] array;

    public BooleanMemory(boolean[] array) {
        super(array, 0, null);
        this.array = array;
    }

    @Override
    void encode(long offset, Bounce into, int bytes) {
        for (int i = 0; i < bytes; i++) {
            into.array[i] = (byte) (array[(int) offset + i] ? 1 : 0);
        }
    }

    @Override
    void decode(long offset, Bounce from, int bytes) {
        for (int i = 0; i < bytes; i++) {
            array[(int) offset + i] = from.array[i] != 0;
        }
    }
}
