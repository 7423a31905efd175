package jmpi.internal.base.memory;

/** Several memories of one length, read as if they lay end to end. */
public final class RowsMemory extends Memory {
    private final Memory[] rows;
    private final long rowBytes;

    public RowsMemory(Object matrix, Memory[] rows, long rowBytes) {
        super(matrix, 0, null);
        this.rows = rows;
        this.rowBytes = rowBytes;
    }

    @Override
    void read(long offset, Memory to, long toOffset, long bytes) {
        for (long done = 0; done < bytes; ) {
            long column = (offset + done) % rowBytes;
            long piece = Math.min(bytes - done, rowBytes - column);
            copy(rowAt(offset + done), column, to, toOffset + done, piece);
            done += piece;
        }
    }

    @Override
    void write(long offset, ContiguousMemory from, long fromOffset, long bytes) {
        for (long done = 0; done < bytes; ) {
            long column = (offset + done) % rowBytes;
            long piece = Math.min(bytes - done, rowBytes - column);
            copy(from, fromOffset + done, rowAt(offset + done), column, piece);
            done += piece;
        }
    }

    /** Moves a column's runs by stepping through the rows, which avoids a division for each run. */
    @Override
    void moveRuns(boolean packs, long offset, long runBytes, long stride, long count, long packed) {
        long column = offset % rowBytes;
        if (stride % rowBytes != 0 || column + runBytes > rowBytes) {
            super.moveRuns(packs, offset, runBytes, stride, count, packed);
            return;
        }
        int first = (int) (offset / rowBytes);
        int step = (int) (stride / rowBytes);
        for (int i = 0; i < count; i++) {
            rows[first + i * step].moveRuns(packs, column, runBytes, 0, 1, packed + i * runBytes);
        }
    }

    private Memory rowAt(long offset) {
        return rows[(int) (offset / rowBytes)];
    }
}
