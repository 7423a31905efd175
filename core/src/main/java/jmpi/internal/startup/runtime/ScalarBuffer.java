package jmpi.internal.startup.runtime;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.Datatype;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.reduce.Scalars;

/** Room for one value, so that the scalar collectives make no garbage. */
public final class ScalarBuffer {
    /** Reuses buffers. It grows to one for each thread that is in a scalar collective at the same time. */
    public static final class Pool {
        private final ArrayDeque<ScalarBuffer> spares = new ArrayDeque<>();

        private final Arena arena;

        Pool(Arena arena) {
            this.arena = arena;
            spares.add(new ScalarBuffer(arena));
        }

        public ScalarBuffer take() {
            return spares.isEmpty() ? new ScalarBuffer(arena) : spares.removeLast();
        }

        public void give(ScalarBuffer scalar) {
            spares.addLast(scalar);
        }
    }

    private final long address;

    private final BufferDescriptor[] views = new BufferDescriptor[Element.DOUBLE.ordinal() + 1];

    ScalarBuffer(Arena arena) {
        address = RawMemory.allocate(arena, Long.BYTES);
        Memory memory = ContiguousMemory.at(address);
        for (int i = 0; i < views.length; i++) {
            views[i] = new BufferDescriptor(memory, 0, 1, Datatype.of(Element.ofOrdinal(i)));
        }
    }

    public BufferDescriptor holding(Element element, long bits) {
        Scalars.putInteger(element, address, bits);
        return views[element.ordinal()];
    }

    public long bits(Element element) {
        return Scalars.getInteger(element, address);
    }
}
