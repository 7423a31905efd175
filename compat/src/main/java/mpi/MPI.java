package mpi;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import jmpi.Mpi;
import jmpi.Type;
import org.jspecify.annotations.Nullable;

/** Start and end, and the constants. Those have Open MPI's values, and may be used before {@link #Init}. */
public final class MPI {
    public static final int ANY_SOURCE = jmpi.Comm.ANY_SOURCE;
    public static final int ANY_TAG = jmpi.Comm.ANY_TAG;
    public static final int PROC_NULL = jmpi.Comm.NULL_RANK;
    public static final int ROOT = jmpi.InterComm.ROOT;
    public static final int UNDEFINED = jmpi.Comm.UNDEFINED;

    public static final int VERSION = 3;
    public static final int SUBVERSION = 1;

    public static final int THREAD_SINGLE = 0;
    public static final int THREAD_FUNNELED = 1;
    public static final int THREAD_SERIALIZED = 2;
    public static final int THREAD_MULTIPLE = 3;

    public static final int CART = 1;
    public static final int GRAPH = 2;
    public static final int DIST_GRAPH = 3;

    public static final int IDENT = 0;
    public static final int CONGRUENT = 1;
    public static final int SIMILAR = 2;
    public static final int UNEQUAL = 3;

    public static final int KEYVAL_INVALID = -1;
    public static final int TAG_UB = 0;
    public static final int HOST = 1;
    public static final int IO = 2;
    public static final int WTIME_IS_GLOBAL = 3;
    public static final int APPNUM = 4;
    public static final int LASTUSEDCODE = 5;
    public static final int UNIVERSE_SIZE = 6;
    public static final int WIN_BASE = 7;
    public static final int WIN_SIZE = 8;
    public static final int WIN_DISP_UNIT = 9;

    public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

    public static final int BSEND_OVERHEAD = 128;
    public static final int SEND_OVERHEAD = 0;
    public static final int RECV_OVERHEAD = 0;
    public static final int MAX_OBJECT_NAME = 64;
    public static final int MAX_PORT_NAME = 1024;
    public static final int MAX_DATAREP_STRING = 128;
    public static final int MAX_INFO_KEY = 36;
    public static final int MAX_INFO_VAL = 256;

    public static final int ORDER_C = 0;
    public static final int ORDER_FORTRAN = 1;
    public static final int DISTRIBUTE_BLOCK = 0;
    public static final int DISTRIBUTE_CYCLIC = 1;
    public static final int DISTRIBUTE_NONE = 2;
    public static final int DISTRIBUTE_DFLT_DARG = -1;

    public static final int MODE_CREATE = 1;
    public static final int MODE_RDONLY = 2;
    public static final int MODE_WRONLY = 4;
    public static final int MODE_RDWR = 8;
    public static final int MODE_DELETE_ON_CLOSE = 16;
    public static final int MODE_UNIQUE_OPEN = 32;
    public static final int MODE_EXCL = 64;
    public static final int MODE_APPEND = 128;
    public static final int MODE_SEQUENTIAL = 256;
    public static final int DISPLACEMENT_CURRENT = -54278278;
    public static final int SEEK_SET = 600;
    public static final int SEEK_CUR = 602;
    public static final int SEEK_END = 604;

    public static final int MODE_NOCHECK = 1;
    public static final int MODE_NOPRECEDE = 2;
    public static final int MODE_NOPUT = 4;
    public static final int MODE_NOSTORE = 8;
    public static final int MODE_NOSUCCEED = 16;
    public static final int LOCK_EXCLUSIVE = 1;
    public static final int LOCK_SHARED = 2;

    public static final int SUCCESS = 0;
    public static final int ERR_BUFFER = 1;
    public static final int ERR_COUNT = 2;
    public static final int ERR_TYPE = 3;
    public static final int ERR_TAG = 4;
    public static final int ERR_COMM = 5;
    public static final int ERR_RANK = 6;
    public static final int ERR_REQUEST = 7;
    public static final int ERR_ROOT = 8;
    public static final int ERR_GROUP = 9;
    public static final int ERR_OP = 10;
    public static final int ERR_TOPOLOGY = 11;
    public static final int ERR_DIMS = 12;
    public static final int ERR_ARG = 13;
    public static final int ERR_UNKNOWN = 14;
    public static final int ERR_TRUNCATE = 15;
    public static final int ERR_OTHER = 16;
    public static final int ERR_INTERN = 17;
    public static final int ERR_IN_STATUS = 18;
    public static final int ERR_PENDING = 19;
    public static final int ERR_ACCESS = 20;
    public static final int ERR_AMODE = 21;
    public static final int ERR_ASSERT = 22;
    public static final int ERR_BAD_FILE = 23;
    public static final int ERR_BASE = 24;
    public static final int ERR_CONVERSION = 25;
    public static final int ERR_DISP = 26;
    public static final int ERR_DUP_DATAREP = 27;
    public static final int ERR_FILE_EXISTS = 28;
    public static final int ERR_FILE_IN_USE = 29;
    public static final int ERR_FILE = 30;
    public static final int ERR_INFO_KEY = 31;
    public static final int ERR_INFO_NOKEY = 32;
    public static final int ERR_INFO_VALUE = 33;
    public static final int ERR_INFO = 34;
    public static final int ERR_IO = 35;
    public static final int ERR_KEYVAL = 36;
    public static final int ERR_LOCKTYPE = 37;
    public static final int ERR_NAME = 38;
    public static final int ERR_NO_MEM = 39;
    public static final int ERR_NOT_SAME = 40;
    public static final int ERR_NO_SPACE = 41;
    public static final int ERR_NO_SUCH_FILE = 42;
    public static final int ERR_PORT = 43;
    public static final int ERR_QUOTA = 44;
    public static final int ERR_READ_ONLY = 45;
    public static final int ERR_RMA_CONFLICT = 46;
    public static final int ERR_RMA_SYNC = 47;
    public static final int ERR_SERVICE = 48;
    public static final int ERR_SIZE = 49;
    public static final int ERR_SPAWN = 50;
    public static final int ERR_UNSUPPORTED_DATAREP = 51;
    public static final int ERR_UNSUPPORTED_OPERATION = 52;
    public static final int ERR_WIN = 53;
    public static final int ERR_PROC_FAILED = 75;
    public static final int ERR_REVOKED = 77;
    public static final int ERR_LASTCODE = 92;
    public static final int ERR_SYSRESOURCE = -2;

    public static final Datatype DATATYPE_NULL = new Datatype("MPI_DATATYPE_NULL", null);
    public static final Datatype NULL = DATATYPE_NULL;
    public static final Datatype BYTE = new Datatype("MPI_BYTE", Layout.of(Base.BYTE));
    public static final Datatype BOOLEAN = new Datatype("MPI_BOOLEAN", Layout.of(Base.BOOLEAN));
    public static final Datatype CHAR = new Datatype("MPI_CHAR", Layout.of(Base.CHAR));
    public static final Datatype SHORT = new Datatype("MPI_SHORT", Layout.of(Base.SHORT));
    public static final Datatype INT = new Datatype("MPI_INT", Layout.of(Base.INT));
    public static final Datatype LONG = new Datatype("MPI_LONG", Layout.of(Base.LONG));
    public static final Datatype FLOAT = new Datatype("MPI_FLOAT", Layout.of(Base.FLOAT));
    public static final Datatype DOUBLE = new Datatype("MPI_DOUBLE", Layout.of(Base.DOUBLE));
    public static final Datatype OBJECT = new Datatype("MPI_OBJECT", Layout.of(Base.OBJECT));
    public static final Datatype PACKED = new Datatype("MPI_PACKED", Layout.of(Base.BYTE));
    public static final Datatype FLOAT_COMPLEX =
            new Datatype("MPI_FLOAT_COMPLEX", Layout.of(Base.FLOAT, Type.FLOAT_COMPLEX));
    public static final Datatype DOUBLE_COMPLEX =
            new Datatype("MPI_DOUBLE_COMPLEX", Layout.of(Base.DOUBLE, Type.DOUBLE_COMPLEX));
    public static final Datatype LB = new Datatype("MPI_LB", Layout.ofMarker(true));
    public static final Datatype UB = new Datatype("MPI_UB", Layout.ofMarker(false));

    public static final Datatype INT2 = new Datatype("MPI_INT2", Layout.ofPair(Type.INT_INT, Base.INT, Base.INT));
    public static final Datatype SHORT_INT =
            new Datatype("MPI_SHORT_INT", Layout.ofPair(Type.SHORT_INT, Base.SHORT, Base.INT));
    public static final Datatype LONG_INT =
            new Datatype("MPI_LONG_INT", Layout.ofPair(Type.LONG_INT, Base.LONG, Base.INT));
    public static final Datatype FLOAT_INT =
            new Datatype("MPI_FLOAT_INT", Layout.ofPair(Type.FLOAT_INT, Base.FLOAT, Base.INT));
    public static final Datatype DOUBLE_INT =
            new Datatype("MPI_DOUBLE_INT", Layout.ofPair(Type.DOUBLE_INT, Base.DOUBLE, Base.INT));
    public static final Datatype SHORT2 =
            new Datatype("MPI_SHORT2", Layout.ofPair(Type.SHORT_PAIR, Base.SHORT, Base.SHORT));
    public static final Datatype LONG2 = new Datatype("MPI_LONG2", Layout.ofPair(Type.LONG_PAIR, Base.LONG, Base.LONG));
    public static final Datatype FLOAT2 =
            new Datatype("MPI_FLOAT2", Layout.ofPair(Type.FLOAT_PAIR, Base.FLOAT, Base.FLOAT));
    public static final Datatype DOUBLE2 =
            new Datatype("MPI_DOUBLE2", Layout.ofPair(Type.DOUBLE_PAIR, Base.DOUBLE, Base.DOUBLE));

    public static final Int2 int2 = new Int2();
    public static final ShortInt shortInt = new ShortInt();
    public static final LongInt longInt = new LongInt();
    public static final FloatInt floatInt = new FloatInt();
    public static final DoubleInt doubleInt = new DoubleInt();

    public static final Op MAX = new Op(jmpi.Op.MAX);
    public static final Op MIN = new Op(jmpi.Op.MIN);
    public static final Op SUM = new Op(jmpi.Op.SUM);
    public static final Op PROD = new Op(jmpi.Op.PROD);
    public static final Op LAND = new Op(jmpi.Op.LAND);
    public static final Op BAND = new Op(jmpi.Op.BAND);
    public static final Op LOR = new Op(jmpi.Op.LOR);
    public static final Op BOR = new Op(jmpi.Op.BOR);
    public static final Op LXOR = new Op(jmpi.Op.LXOR);
    public static final Op BXOR = new Op(jmpi.Op.BXOR);
    public static final Op MINLOC = new Op(jmpi.Op.MINLOC);
    public static final Op MAXLOC = new Op(jmpi.Op.MAXLOC);
    public static final Op REPLACE = new Op(jmpi.Op.REPLACE);
    public static final Op NO_OP = new Op(jmpi.Op.NO_OP);

    public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;
    public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

    public static final Intracomm COMM_WORLD = new Intracomm(Errors.WORLD);
    public static final Intracomm COMM_SELF = new Intracomm(new Errors(Errhandler.FATAL));
    public static final Comm COMM_NULL = new Comm(Errors.WORLD);
    public static final Group GROUP_EMPTY = new Group(jmpi.Group.EMPTY);
    public static final Group GROUP_NULL = new Group(null);
    public static final Request REQUEST_NULL = new Request(Errors.WORLD, null);
    public static final Status EMPTY_STATUS = new Status();
    public static final Info INFO_ENV = new Info();
    public static final Info INFO_NULL = new Info(null);

    private static final long START_NS = System.nanoTime();
    private static final double NS_PER_SECOND = 1e9;

    private static byte @Nullable [] attached;

    static {
        COMM_WORLD.nameAs("MPI_COMM_WORLD");
        COMM_SELF.nameAs("MPI_COMM_SELF");
    }

    /** Does nothing. Some programs make an instance to reach the constants through. */
    public MPI() {}

    /**
     * {@code MPI_Init}: joins the job at {@link #THREAD_FUNNELED}, or under {@code jmpirun --mpj} at
     * {@link #THREAD_MULTIPLE}.
     *
     * @return the arguments, without the three that {@code jmpirun --mpj} puts first
     */
    public static String[] Init(String @Nullable [] args) {
        return Job.join(Job.defaultLevel(args), args);
    }

    /** {@code MPI_Init_thread}: joins the job, and returns the level, which is the one required. */
    public static int InitThread(String @Nullable [] args, int required) {
        Job.join(required, args);
        return required;
    }

    /** {@code MPI_Init_thread}: as {@link #Init}, at the required level. */
    public static String[] initThread(int required, int provided, String @Nullable [] args) {
        return Job.join(required, args);
    }

    /** Stands for {@link #Init} in a program that has called {@link Mpi#init}. It need not call {@link #Finalize}. */
    public static void fromJmpi(Mpi mpi) {
        Job.join(() -> requireNonNull(mpi, "mpi"));
    }

    /** Returns the job in jmpi's own API. */
    public static Mpi toJmpi() {
        return Job.current();
    }

    /** {@code MPI_Finalize}: waits until every rank has called it, and leaves the job. */
    public static void Finalize() {
        Job.leave();
    }

    /** {@code MPI_Initialized}. */
    public static boolean isInitialized() {
        return Job.wasJoined();
    }

    /** {@code MPI_Initialized}. */
    public static boolean Initialized() {
        return Job.wasJoined();
    }

    /** {@code MPI_Finalized}. */
    public static boolean isFinalized() {
        return Job.isFinalized();
    }

    /** {@code MPI_Query_thread}. */
    public static int queryThread() {
        return Job.current().threadLevel().ordinal();
    }

    /** {@code MPI_Is_thread_main}. */
    public static boolean isThreadMain() {
        return Job.current().isMainThread();
    }

    /** {@code MPI_Is_thread_main}. */
    public static boolean isMainThread() {
        return isThreadMain();
    }

    /** {@code MPI_Wtime}: returns seconds since some moment of this process's. */
    public static double wtime() {
        return (double) (System.nanoTime() - START_NS) / NS_PER_SECOND;
    }

    /** {@code MPI_Wtime}: as {@link #wtime}. */
    public static double Wtime() {
        return wtime();
    }

    /** {@code MPI_Wtick}. */
    public static double wtick() {
        return 1 / NS_PER_SECOND;
    }

    /** {@code MPI_Wtick}. */
    public static double Wtick() {
        return wtick();
    }

    /** {@code MPI_Get_version}. */
    public static Version getVersion() {
        return new Version();
    }

    /** {@code MPI_Get_library_version}. */
    public static String getLibVersion() {
        return "jmpi " + MPI.class.getPackage().getImplementationVersion();
    }

    /** {@code MPI_Get_processor_name}. */
    public static String getProcessorName() {
        return Job.current().hostName();
    }

    /** {@code MPI_Get_processor_name}. */
    public static String Get_processor_name() {
        return getProcessorName();
    }

    /**
     * {@code MPI_Buffer_attach}: only keeps the array for {@link #detachBuffer}, since buffered sends use the shared
     * heap, attached or not.
     */
    public static void attachBuffer(byte[] buffer) {
        attached = buffer;
    }

    /** {@code MPI_Buffer_detach}: waits until the buffered sends have left, and returns the array that was attached. */
    public static byte @Nullable [] detachBuffer() {
        return detach(Errors.WORLD);
    }

    /** {@code MPI_Buffer_attach}: as {@link #attachBuffer}. */
    public static void Buffer_attach(byte[] buffer) {
        attached = buffer;
    }

    /** {@code MPI_Buffer_attach}: does nothing, since buffered sends use the shared heap. */
    public static void Buffer_attach(ByteBuffer buffer) {}

    /** {@code MPI_Buffer_detach}: as {@link #detachBuffer}. */
    public static byte @Nullable [] Buffer_detach() {
        return detach(Errors.MPJ);
    }

    /**
     * {@code MPI_Comm_set_errhandler}: sets the handler of all MPJ's calls, which is {@link #ERRORS_RETURN} at first.
     */
    public static void Errorhandler_set(Errhandler errhandler) {
        Errors.MPJ.set(errhandler);
    }

    /** {@code MPI_Comm_get_errhandler}. */
    public static Errhandler Errorhandler_get() {
        return Errors.MPJ.handler;
    }

    /** {@code MPI_Pcontrol}: does nothing, as in any MPI without a profiler. */
    public static void pControl(int level, @Nullable Object obj) {}

    /**
     * Returns zeroed memory in native order. After {@code Init} it is from the shared heap, which is fastest to send.
     */
    public static ByteBuffer newByteBuffer(int capacity) {
        return Job.allocate(capacity, Byte.BYTES);
    }

    public static CharBuffer newCharBuffer(int capacity) {
        return Job.allocate(capacity, Character.BYTES).asCharBuffer();
    }

    public static ShortBuffer newShortBuffer(int capacity) {
        return Job.allocate(capacity, Short.BYTES).asShortBuffer();
    }

    public static IntBuffer newIntBuffer(int capacity) {
        return Job.allocate(capacity, Integer.BYTES).asIntBuffer();
    }

    public static LongBuffer newLongBuffer(int capacity) {
        return Job.allocate(capacity, Long.BYTES).asLongBuffer();
    }

    public static FloatBuffer newFloatBuffer(int capacity) {
        return Job.allocate(capacity, Float.BYTES).asFloatBuffer();
    }

    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return Job.allocate(capacity, Double.BYTES).asDoubleBuffer();
    }

    /** Returns a view from an index to the capacity, which is how Open MPI's calls are given an offset. */
    public static ByteBuffer slice(ByteBuffer buf, int offset) {
        return ((ByteBuffer) Slices.of(buf, offset)).order(ByteOrder.nativeOrder());
    }

    public static CharBuffer slice(CharBuffer buf, int offset) {
        return (CharBuffer) Slices.of(buf, offset);
    }

    public static ShortBuffer slice(ShortBuffer buf, int offset) {
        return (ShortBuffer) Slices.of(buf, offset);
    }

    public static IntBuffer slice(IntBuffer buf, int offset) {
        return (IntBuffer) Slices.of(buf, offset);
    }

    public static LongBuffer slice(LongBuffer buf, int offset) {
        return (LongBuffer) Slices.of(buf, offset);
    }

    public static FloatBuffer slice(FloatBuffer buf, int offset) {
        return (FloatBuffer) Slices.of(buf, offset);
    }

    public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
        return (DoubleBuffer) Slices.of(buf, offset);
    }

    public static ByteBuffer slice(byte[] buf, int offset) {
        return slice(ByteBuffer.wrap(buf), offset);
    }

    public static CharBuffer slice(char[] buf, int offset) {
        return slice(CharBuffer.wrap(buf), offset);
    }

    public static ShortBuffer slice(short[] buf, int offset) {
        return slice(ShortBuffer.wrap(buf), offset);
    }

    public static IntBuffer slice(int[] buf, int offset) {
        return slice(IntBuffer.wrap(buf), offset);
    }

    public static LongBuffer slice(long[] buf, int offset) {
        return slice(LongBuffer.wrap(buf), offset);
    }

    public static FloatBuffer slice(float[] buf, int offset) {
        return slice(FloatBuffer.wrap(buf), offset);
    }

    public static DoubleBuffer slice(double[] buf, int offset) {
        return slice(DoubleBuffer.wrap(buf), offset);
    }

    private static byte @Nullable [] detach(Errors errors) {
        errors.run(() -> Job.current().world().flushBuffered());
        byte[] buffer = attached;
        attached = null;
        return buffer;
    }
}
