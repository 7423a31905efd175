package jmpi.internal.base.reduce;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.EnumMap;
import java.util.Map;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import org.jspecify.annotations.Nullable;

/** The loops of one predefined operation on one type of number. */
abstract class Kernel {
    /** The most that {@link #combine} takes. Both operands and the result then fit the first-level cache. */
    static final int BLOCK_BYTES = 8192;

    /**
     * Shorter runs have a loop of their own. The JIT unrolls a loop little, for good, if it was short when profiled,
     * and a run shorter than one unrolled turn is done in scalars anyway.
     */
    private static final int MIN_VECTOR_COUNT = 256;

    /** What a copy of {@link KernelTemplate} is made for. */
    record Purpose(Predefined operation, Element element) {}

    /** Code and no state, so all runtimes of a JVM share it, and it is compiled once. */
    private static final Map<Predefined, Map<Element, Class<?>>> CLASSES = new EnumMap<>(Predefined.class);

    private final int width;
    private final int shift;
    private final Object lanes;
    private final ContiguousMemory lanesMemory;
    private final long alignedLeft;
    private final long alignedRight;

    Kernel(Element element, Arena arena) {
        alignedLeft = RawMemory.allocate(arena, 2L * BLOCK_BYTES);
        alignedRight = alignedLeft + BLOCK_BYTES;
        width = element.bytes;
        shift = Integer.numberOfTrailingZeros(width);
        int count = BLOCK_BYTES >> shift;
        MemorySegment view = element == Element.FLOAT
                ? MemorySegment.ofArray(new float[count])
                : element == Element.DOUBLE
                        ? MemorySegment.ofArray(new double[count])
                        : switch (width) {
                            case Byte.BYTES -> MemorySegment.ofArray(new byte[count]);
                            case Short.BYTES -> MemorySegment.ofArray(new short[count]);
                            case Integer.BYTES -> MemorySegment.ofArray(new int[count]);
                            default -> MemorySegment.ofArray(new long[count]);
                        };
        lanes = view.heapBase().orElseThrow();
        lanesMemory = ContiguousMemory.ofArray(lanes, BLOCK_BYTES);
    }

    static boolean exists(Predefined operation, Element element) {
        return !operation.isOneSidedOnly() && !element.isPair() && !element.isComplex() && !element.isHalf();
    }

    static Kernel create(Predefined operation, Element element, Arena arena) {
        try {
            return (Kernel) classFor(operation, element)
                    .getDeclaredConstructor(Arena.class)
                    .newInstance(arena);
        } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("cannot make the loops for " + operation + " of " + element, e);
        }
    }

    /** Defines the template anew, so that the JIT compiles it for this purpose alone, with a profile of its own. */
    private static synchronized Class<?> classFor(Predefined operation, Element element)
            throws IOException, IllegalAccessException {
        CLASSES.putIfAbsent(operation, new EnumMap<>(Element.class));
        Map<Element, Class<?>> byElement = requireNonNull(CLASSES.get(operation));
        if (byElement.get(element) instanceof Class<?> known) {
            return known;
        }
        // The class literal keeps the template in a minimised jar.
        String file = KernelTemplate.class.getSimpleName() + ".class";
        try (InputStream template = requireNonNull(Kernel.class.getResourceAsStream(file), "jmpi's jar has moved")) {
            Class<?> made = MethodHandles.lookup()
                    .defineHiddenClassWithClassData(template.readAllBytes(), new Purpose(operation, element), true)
                    .lookupClass();
            byElement.put(element, made);
            return made;
        }
    }

    /** Stores the operands at two addresses, combined. The result may replace either. */
    final void combine(long left, long right, Memory out, long offset, int bytes) {
        int count = bytes >> shift;
        if (count >= MIN_VECTOR_COUNT) {
            combineMany(left, right, out, offset, bytes);
            return;
        }
        long address = out.address(offset);
        scalarLoop(left, right, address == Memory.NO_ADDRESS ? alignedLeft : address, count);
        if (address == Memory.NO_ADDRESS) {
            Memory.copy(ContiguousMemory.ADDRESSES, alignedLeft, out, offset, bytes);
        }
    }

    abstract void scalarLoop(long left, long right, long out, int count);

    /** The result goes to an array, since the JIT will not vectorise stores that might land on an operand. */
    abstract void vectorLoop(long left, long right, Object array, int start, int count);

    /**
     * Combines an array's elements into those at an address. A loop that stores where it has just loaded is vectorised
     * too.
     */
    abstract void accumulateAt(long inOut, Object array, int start, int count);

    /** Combines the elements at an address into an array's. */
    abstract void accumulateIn(Object array, int start, long operand, int count);

    /**
     * Combines an operand into the other one, with one copy fewer than {@link #combine} needs, or returns false. The
     * predefined operations commute, so either may be the left one.
     */
    final boolean tryAccumulate(Memory operand, long operandOffset, Memory inOut, long offset, int bytes) {
        int count = bytes >> shift;
        if (!RawMemory.REACHES_ARRAYS || count < MIN_VECTOR_COUNT) {
            return false;
        }
        long target = inOut.address(offset);
        if (target != Memory.NO_ADDRESS) {
            if (laneArray(operand, operandOffset) instanceof Object array) {
                accumulateAt(target, array, (int) (operand.position(operandOffset) >> shift), count);
            } else {
                Memory.copy(operand, operandOffset, lanesMemory, 0, bytes);
                accumulateAt(target, lanes, 0, count);
            }
            return true;
        }
        Object array = laneArray(inOut, offset);
        if (array == null) {
            return false;
        }
        long source = operand.address(operandOffset);
        if (source == Memory.NO_ADDRESS) {
            source = alignedLeft;
            Memory.copy(operand, operandOffset, ContiguousMemory.ADDRESSES, source, bytes);
        }
        accumulateIn(array, (int) (inOut.position(offset) >> shift), source, count);
        return true;
    }

    /** Returns the memory's array if the loops can index it. */
    private @Nullable Object laneArray(Memory memory, long offset) {
        return memory instanceof ContiguousMemory
                        && memory.origin() instanceof Object array
                        && array.getClass() == lanes.getClass()
                        && (memory.position(offset) & (width - 1)) == 0
                ? array
                : null;
    }

    private void combineMany(long left, long right, Memory out, long offset, int bytes) {
        int count = bytes >> shift;
        if (((left | right) & (width - 1)) != 0) {
            RawMemory.copy(left, alignedLeft, bytes);
            RawMemory.copy(right, alignedRight, bytes);
            vectorLoop(alignedLeft, alignedRight, lanes, 0, count);
        } else if (laneArray(out, offset) instanceof Object array) {
            vectorLoop(left, right, array, (int) (out.position(offset) >> shift), count);
            return;
        } else {
            vectorLoop(left, right, lanes, 0, count);
        }
        Memory.copy(lanesMemory, 0, out, offset, bytes);
    }
}
