package jmpi.ffi.ucx;

import static jmpi.ffi.ucx.Constants.UCP_API_MAJOR;
import static jmpi.ffi.ucx.Constants.UCP_FEATURE_AM;
import static jmpi.ffi.ucx.Constants.UCP_FEATURE_RMA;
import static jmpi.ffi.ucx.Constants.UCP_FEATURE_WAKEUP;
import static jmpi.ffi.ucx.Constants.UCP_MEM_MAP_PARAM_FIELD_ADDRESS;
import static jmpi.ffi.ucx.Constants.UCP_MEM_MAP_PARAM_FIELD_LENGTH;
import static jmpi.ffi.ucx.Constants.UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE;
import static jmpi.ffi.ucx.Constants.UCP_PARAM_FIELD_ESTIMATED_NUM_EPS;
import static jmpi.ffi.ucx.Constants.UCP_PARAM_FIELD_FEATURES;
import static jmpi.ffi.ucx.Constants.UCP_PARAM_FIELD_MT_WORKERS_SHARED;
import static jmpi.ffi.ucx.Constants.UCS_LOG_FUNC_RC_CONTINUE;
import static jmpi.ffi.ucx.Constants.UCS_LOG_FUNC_RC_STOP;
import static jmpi.ffi.ucx.Constants.UCS_MEMORY_TYPE_HOST;
import static jmpi.ffi.ucx.Constants.UCS_OK;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import jmpi.ffi.NativeFunction;
import jmpi.ffi.RawMemory;
import org.jspecify.annotations.Nullable;

/** A {@code ucp_context_h}: the devices that UCX has opened, and the memory registered with them. */
public final class UcpContext {
    private static final Pattern RESOURCE = Pattern.compile("resource +\\d+ *: +md +(\\d+).* (\\S+?)/(\\S+)");

    /** One way to reach peers, such as {@code rc_verbs} on {@code mlx5_0:1}. Each memory domain pins separately. */
    public record Resource(String transport, String device, int memoryDomain) {}

    final Ucx ucx;
    final long handle;

    private final NativeFunction map;
    private final NativeFunction unmap;
    private final NativeFunction packKey;
    private final NativeFunction releaseKey;
    private final NativeFunction pushLogHandler;
    private final NativeFunction popLogHandler;
    private final Arena memory = Arena.ofShared();
    private final long parameters = RawMemory.allocate(memory, Field.STRUCT_BYTES);
    private final long results = RawMemory.allocate(memory, 2 * Long.BYTES);
    private long logHandler;
    private volatile @Nullable Thread registering;

    /** Opens the devices. {@code overrides} are UCX's settings, without the prefix, and win over the environment. */
    public UcpContext(Ucx ucx, int expectedPeers, Map<String, String> overrides) throws IOException {
        this.ucx = ucx;
        map = ucx.function("ucp_mem_map");
        unmap = ucx.function("ucp_mem_unmap");
        packKey = ucx.function("ucp_rkey_pack");
        releaseKey = ucx.function("ucp_rkey_buffer_release");
        pushLogHandler = ucx.function("ucs_log_push_handler");
        popLogHandler = ucx.function("ucs_log_pop_handler");
        ucx.check("ucp_config_read", 0, 0, results);
        long config = RawMemory.getLong(results);
        try (Arena arena = Arena.ofConfined()) {
            for (Map.Entry<String, String> setting : overrides.entrySet()) {
                ucx.check(
                        "ucp_config_modify",
                        config,
                        arena.allocateFrom(setting.getKey()).address(),
                        arena.allocateFrom(setting.getValue()).address());
            }
            Field.CONTEXT_MASK.set(
                    parameters,
                    UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_MT_WORKERS_SHARED | UCP_PARAM_FIELD_ESTIMATED_NUM_EPS);
            // Memory is registered and unregistered while another thread uses the worker.
            Field.CONTEXT_SHARED.set(parameters, 1);
            Field.CONTEXT_FEATURES.set(parameters, UCP_FEATURE_AM | UCP_FEATURE_RMA | UCP_FEATURE_WAKEUP);
            Field.CONTEXT_ENDPOINTS.set(parameters, expectedPeers);
            ucx.check("ucp_init_version", UCP_API_MAJOR, Ucx.OLDEST_MINOR, parameters, config, results);
            handle = RawMemory.getLong(results);
        } finally {
            ucx.function("ucp_config_release").call(config);
        }
    }

    /** Lists what UCX may use. Only its printed report says so. */
    public List<Resource> resources() {
        String report =
                ucx.printed(stream -> ucx.function("ucp_context_print_info").call(handle, stream));
        return RESOURCE.matcher(report)
                .results()
                .map(line -> new Resource(line.group(2), line.group(3), Integer.parseInt(line.group(1))))
                .toList();
    }

    /** Returns a {@code ucp_mem_h}, or 0 if the memory was refused. UCX's complaint about that is not printed. */
    public long register(long address, long bytes) {
        if (logHandler == 0) {
            logHandler = NativeFunction.pointerTo(memory, MethodHandles.lookup(), this, "onLog", 0);
        }
        Field.MAP_MASK.set(
                parameters,
                UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH | UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE);
        Field.MAP_ADDRESS.set(parameters, address);
        Field.MAP_LENGTH.set(parameters, bytes);
        Field.MAP_MEMORY_TYPE.set(parameters, UCS_MEMORY_TYPE_HOST);
        registering = Thread.currentThread();
        pushLogHandler.call(logHandler);
        byte status = (byte) map.call(handle, parameters, results);
        popLogHandler.call(0);
        registering = null;
        return status == UCS_OK ? RawMemory.getLong(results) : 0;
    }

    public void unregister(long registration) {
        unmap.call(handle, registration);
    }

    /** Stores a registration's remote key, and returns its length, or 0 if it does not fit. */
    public int packKey(long registration, long address, int capacityBytes) {
        if ((byte) packKey.call(handle, registration, results, results + Long.BYTES, 0, 0, 0) != UCS_OK) {
            return 0;
        }
        long packed = RawMemory.getLong(results);
        long bytes = RawMemory.getLong(results + Long.BYTES);
        int fitting = bytes <= capacityBytes ? (int) bytes : 0;
        RawMemory.copy(packed, address, fitting);
        releaseKey.call(packed);
        return fitting;
    }

    public void close() {
        ucx.function("ucp_cleanup").call(handle);
        memory.close();
    }

    /** What UCX's own thread logs meanwhile is about something else, and must reach the user. */
    long onLog() {
        return Thread.currentThread().equals(registering) ? UCS_LOG_FUNC_RC_STOP : UCS_LOG_FUNC_RC_CONTINUE;
    }
}
