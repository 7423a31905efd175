package jmpi.nativempi.library;

import org.jspecify.annotations.Nullable;

/**
 * The constants of {@code mpi.h} that jmpi uses, with their values in MPICH's, Open MPI's and the standard interface. A
 * test checks them against those headers.
 */
public enum Constant {
    COMM_WORLD(0x44000000, "ompi_mpi_comm_world", 0x101),
    INFO_NULL(0x1c000000, "ompi_mpi_info_null", 0x130),
    ERRORS_ARE_FATAL(0x54000000, "ompi_mpi_errors_are_fatal", 0x141),
    ERRORS_RETURN(0x54000001, "ompi_mpi_errors_return", 0x143),
    ANY_SOURCE(-2, -1, -1),
    ANY_TAG(-1, -1, -2),
    PROC_NULL(-1, -2, -3),
    IN_PLACE(-1, 1, 1),
    STATUS_IGNORE(1, 0, 0),
    THREAD_MULTIPLE(3, 3, 4096),
    APPNUM(0x6440000d, 4, 505),
    UNIVERSE_SIZE(0x64400009, 6, 507),
    ERR_COUNT(2, 2, 2),
    ERR_TAG(4, 4, 4),
    ERR_RANK(6, 6, 6),
    ERR_ROOT(7, 8, 8),
    ERR_OP(9, 10, 10),
    ERR_TRUNCATE(14, 15, 15),
    BYTE(0x4c00010d, "ompi_mpi_byte", 0x247),
    C_BOOL(0x4c00013f, "ompi_mpi_c_bool", 0x238),
    SIGNED_CHAR(0x4c000118, "ompi_mpi_signed_char", 0x244),
    SHORT(0x4c000203, "ompi_mpi_short", 0x208),
    INT(0x4c000405, "ompi_mpi_int", 0x209),
    LONG(0x4c000807, "ompi_mpi_long", 0x20a),
    FLOAT(0x4c00040a, "ompi_mpi_float", 0x210),
    DOUBLE(0x4c00080b, "ompi_mpi_double", 0x214),
    UNSIGNED_CHAR(0x4c000102, "ompi_mpi_unsigned_char", 0x245),
    UNSIGNED_SHORT(0x4c000204, "ompi_mpi_unsigned_short", 0x20c),
    UNSIGNED(0x4c000406, "ompi_mpi_unsigned", 0x20d),
    UNSIGNED_LONG(0x4c000808, "ompi_mpi_unsigned_long", 0x20e),
    C_FLOAT_COMPLEX(0x4c000840, "ompi_mpi_c_float_complex", 0x212),
    C_DOUBLE_COMPLEX(0x4c001041, "ompi_mpi_c_double_complex", 0x216),
    TWO_INT(0x4c000816, "ompi_mpi_2int", 0x22b),
    FLOAT_INT(0x8c000000, "ompi_mpi_float_int", 0x228),
    DOUBLE_INT(0x8c000001, "ompi_mpi_double_int", 0x229),
    LONG_INT(0x8c000002, "ompi_mpi_long_int", 0x22a),
    SHORT_INT(0x8c000003, "ompi_mpi_short_int", 0x22c),
    MAX(0x58000001, "ompi_mpi_op_max", 0x23),
    MIN(0x58000002, "ompi_mpi_op_min", 0x22),
    SUM(0x58000003, "ompi_mpi_op_sum", 0x21),
    PROD(0x58000004, "ompi_mpi_op_prod", 0x24),
    LAND(0x58000005, "ompi_mpi_op_land", 0x30),
    BAND(0x58000006, "ompi_mpi_op_band", 0x28),
    LOR(0x58000007, "ompi_mpi_op_lor", 0x31),
    BOR(0x58000008, "ompi_mpi_op_bor", 0x29),
    LXOR(0x58000009, "ompi_mpi_op_lxor", 0x32),
    BXOR(0x5800000a, "ompi_mpi_op_bxor", 0x2a),
    MINLOC(0x5800000b, "ompi_mpi_op_minloc", 0x38),
    MAXLOC(0x5800000c, "ompi_mpi_op_maxloc", 0x39);

    private final int inMpich;
    private final int inOpenMpi;
    private final int inStandard;

    /** The variable whose address is Open MPI's value, if that is a handle. */
    public final @Nullable String openMpiSymbol;

    Constant(int inMpich, int inOpenMpi, int inStandard) {
        this.inMpich = inMpich;
        this.inOpenMpi = inOpenMpi;
        this.openMpiSymbol = null;
        this.inStandard = inStandard;
    }

    Constant(int inMpich, String openMpiSymbol, int inStandard) {
        this.inMpich = inMpich;
        this.inOpenMpi = 0;
        this.openMpiSymbol = openMpiSymbol;
        this.inStandard = inStandard;
    }

    /**
     * Returns this constant's value in an interface. For Open MPI's handles, look up {@link #openMpiSymbol} instead.
     */
    public int numberIn(Abi abi) {
        return switch (abi) {
            case MPICH -> inMpich;
            case OPEN_MPI -> inOpenMpi;
            case STANDARD -> inStandard;
        };
    }

    /** Returns this constant's name in {@code mpi.h}. */
    public String inC() {
        return this == TWO_INT ? "MPI_2INT" : "MPI_" + name();
    }
}
