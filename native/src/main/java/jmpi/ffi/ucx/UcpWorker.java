package jmpi.ffi.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static jmpi.ffi.ucx.Constants.UCP_AM_FLAG_WHOLE_MSG;
import static jmpi.ffi.ucx.Constants.UCP_AM_HANDLER_PARAM_FIELD_CB;
import static jmpi.ffi.ucx.Constants.UCP_AM_HANDLER_PARAM_FIELD_FLAGS;
import static jmpi.ffi.ucx.Constants.UCP_AM_HANDLER_PARAM_FIELD_ID;
import static jmpi.ffi.ucx.Constants.UCP_AM_SEND_FLAG_EAGER;
import static jmpi.ffi.ucx.Constants.UCP_EP_CLOSE_FLAG_FORCE;
import static jmpi.ffi.ucx.Constants.UCP_EP_PARAM_FIELD_ERR_HANDLER;
import static jmpi.ffi.ucx.Constants.UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE;
import static jmpi.ffi.ucx.Constants.UCP_EP_PARAM_FIELD_REMOTE_ADDRESS;
import static jmpi.ffi.ucx.Constants.UCP_ERR_HANDLING_MODE_PEER;
import static jmpi.ffi.ucx.Constants.UCP_OP_ATTR_FIELD_FLAGS;
import static jmpi.ffi.ucx.Constants.UCP_OP_ATTR_FIELD_MEMH;
import static jmpi.ffi.ucx.Constants.UCP_OP_ATTR_FIELD_MEMORY_TYPE;
import static jmpi.ffi.ucx.Constants.UCP_WORKER_PARAM_FIELD_THREAD_MODE;
import static jmpi.ffi.ucx.Constants.UCS_ERR_LAST;
import static jmpi.ffi.ucx.Constants.UCS_INPROGRESS;
import static jmpi.ffi.ucx.Constants.UCS_MEMORY_TYPE_HOST;
import static jmpi.ffi.ucx.Constants.UCS_OK;
import static jmpi.ffi.ucx.Constants.UCS_THREAD_MODE_SERIALIZED;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.invoke.MethodHandles;
import jmpi.ffi.NativeFunction;
import jmpi.ffi.RawMemory;

/**
 * A {@code ucp_worker_h} and the calls on its endpoints. One thread at a time may use it.
 *
 * <p>A call that starts an operation returns a <em>request</em>, which the caller passes to {@link #test} until that
 * gives something other than {@link #RUNNING}.
 */
public final class UcpWorker implements RmaCalls {
    public static final int OK = UCS_OK;
    public static final int RUNNING = UCS_INPROGRESS;

    private static final int MESSAGE_ID = 0;

    /** Called from inside UCX, so it must not throw. */
    public interface Listener {
        /** The bytes are valid only during the call. */
        void onMessage(long address, int bytes);

        /** The endpoint that was made for {@code peer} is lost; {@code status} says why. */
        void onError(int peer, int status);
    }

    private final Ucx ucx;
    private final Listener listener;
    private final long handle;
    private final long errorCallback;
    private final NativeFunction progress;
    private final NativeFunction arm;
    private final NativeFunction send;
    private final NativeFunction put;
    private final NativeFunction get;
    private final NativeFunction flush;
    private final NativeFunction unpackKey;
    private final NativeFunction destroyKey;
    private final NativeFunction checkRequest;
    private final NativeFunction freeRequest;
    private final Arena memory = Arena.ofShared();
    private final long parameters = RawMemory.allocate(memory, Field.STRUCT_BYTES);
    private final long forMessages = RawMemory.allocate(memory, Field.STRUCT_BYTES);
    private final long results = RawMemory.allocate(memory, 2 * Long.BYTES);

    public UcpWorker(UcpContext context, Listener listener) throws IOException {
        this.ucx = context.ucx;
        this.listener = listener;
        progress = ucx.function("ucp_worker_progress");
        arm = ucx.function("ucp_worker_arm");
        send = ucx.function("ucp_am_send_nbx");
        put = ucx.function("ucp_put_nbx");
        get = ucx.function("ucp_get_nbx");
        flush = ucx.function("ucp_ep_flush_nbx");
        unpackKey = ucx.function("ucp_ep_rkey_unpack");
        destroyKey = ucx.function("ucp_rkey_destroy");
        checkRequest = ucx.function("ucp_request_check_status");
        freeRequest = ucx.function("ucp_request_free");

        Field.WORKER_MASK.set(parameters, UCP_WORKER_PARAM_FIELD_THREAD_MODE);
        Field.WORKER_THREAD_MODE.set(parameters, UCS_THREAD_MODE_SERIALIZED);
        ucx.check("ucp_worker_create", context.handle, parameters, results);
        handle = RawMemory.getLong(results);

        Field.HANDLER_MASK.set(
                parameters,
                UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_FLAGS | UCP_AM_HANDLER_PARAM_FIELD_CB);
        Field.HANDLER_ID.set(parameters, MESSAGE_ID);
        Field.HANDLER_FLAGS.set(parameters, UCP_AM_FLAG_WHOLE_MSG);
        Field.HANDLER_CALLBACK.set(
                parameters, NativeFunction.pointerTo(memory, MethodHandles.lookup(), this, "onMessage", 5));
        ucx.check("ucp_worker_set_am_recv_handler", handle, parameters);
        errorCallback = NativeFunction.pointerTo(memory, MethodHandles.lookup(), this, "onError", 3);

        Field.REQUEST_MASK.set(forMessages, UCP_OP_ATTR_FIELD_FLAGS | UCP_OP_ATTR_FIELD_MEMORY_TYPE);
        Field.REQUEST_FLAGS.set(forMessages, UCP_AM_SEND_FLAG_EAGER);
        Field.REQUEST_MEMORY_TYPE.set(forMessages, UCS_MEMORY_TYPE_HOST);
    }

    /** Returns what a peer passes to {@link #connect}. */
    public byte[] address() throws IOException {
        ucx.check("ucp_worker_get_address", handle, results, results + Long.BYTES);
        long address = RawMemory.getLong(results);
        byte[] bytes = RawMemory.ALL
                .asSlice(address, RawMemory.getLong(results + Long.BYTES))
                .toArray(JAVA_BYTE);
        ucx.function("ucp_worker_release_address").call(handle, address);
        return bytes;
    }

    /** Returns the descriptor that an event makes readable after {@link #arm}. */
    public int descriptor() throws IOException {
        ucx.check("ucp_worker_get_efd", handle, results);
        return RawMemory.getInt(results);
    }

    /** Returns an endpoint, which can be sent to at once. */
    public long connect(int peer, byte[] address) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            Field.ENDPOINT_MASK.set(
                    parameters,
                    UCP_EP_PARAM_FIELD_REMOTE_ADDRESS
                            | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE
                            | UCP_EP_PARAM_FIELD_ERR_HANDLER);
            Field.ENDPOINT_ADDRESS.set(
                    parameters, arena.allocateFrom(JAVA_BYTE, address).address());
            Field.ENDPOINT_ERROR_MODE.set(parameters, UCP_ERR_HANDLING_MODE_PEER);
            Field.ENDPOINT_ERROR_CALLBACK.set(parameters, errorCallback);
            Field.ENDPOINT_ERROR_ARGUMENT.set(parameters, peer);
            ucx.check("ucp_ep_create", handle, parameters, results);
            return RawMemory.getLong(results);
        }
    }

    /** Runs the listener for what has arrived, and tells whether anything happened. */
    public boolean progress() {
        return (int) progress.call(handle) != 0;
    }

    /** Tells whether it is safe to sleep on the descriptor. */
    public boolean arm() {
        return (byte) arm.call(handle) == UCS_OK;
    }

    /** Sends a message, whose bytes must stay until the request ends. */
    public long send(long endpoint, long address, int bytes) {
        return send.call(endpoint, MESSAGE_ID, 0, 0, address, bytes, forMessages);
    }

    @Override
    public long unpackKey(long endpoint, long packedAddress) {
        return (byte) unpackKey.call(endpoint, packedAddress, results) == UCS_OK ? RawMemory.getLong(results) : 0;
    }

    @Override
    public void destroyKey(long key) {
        destroyKey.call(key);
    }

    @Override
    public long put(long endpoint, long registration, long address, long bytes, long key, long remoteAddress) {
        return put.call(endpoint, address, bytes, remoteAddress, key, registered(registration), 0);
    }

    @Override
    public long get(long endpoint, long registration, long address, long bytes, long key, long remoteAddress) {
        return get.call(endpoint, address, bytes, remoteAddress, key, registered(registration), 0);
    }

    private long registered(long registration) {
        Field.REQUEST_MASK.set(parameters, UCP_OP_ATTR_FIELD_MEMH | UCP_OP_ATTR_FIELD_MEMORY_TYPE);
        Field.REQUEST_MEMORY_TYPE.set(parameters, UCS_MEMORY_TYPE_HOST);
        Field.REQUEST_REGISTRATION.set(parameters, registration);
        return parameters;
    }

    @Override
    public long flush(long endpoint) {
        Field.REQUEST_MASK.set(parameters, 0);
        return flush.call(endpoint, parameters);
    }

    /** Destroys an endpoint at once, and fails what is still running on it. */
    public long disconnect(long endpoint) {
        Field.REQUEST_MASK.set(parameters, UCP_OP_ATTR_FIELD_FLAGS);
        Field.REQUEST_FLAGS.set(parameters, UCP_EP_CLOSE_FLAG_FORCE);
        return ucx.function("ucp_ep_close_nbx").call(endpoint, parameters);
    }

    /** Returns {@link #RUNNING}, or frees the request and returns {@link #OK} or a negative status. */
    public int test(long request) {
        if (request <= 0 && request >= UCS_ERR_LAST) {
            return (int) request;
        }
        byte status = (byte) checkRequest.call(request);
        if (status != UCS_INPROGRESS) {
            freeRequest.call(request);
        }
        return status;
    }

    /** Lets a request end by itself, with nobody testing it. */
    public void abandon(long request) {
        if (test(request) == RUNNING) {
            freeRequest.call(request);
        }
    }

    public void close() {
        ucx.function("ucp_worker_destroy").call(handle);
        memory.close();
    }

    long onMessage(long argument, long header, long headerBytes, long data, long bytes) {
        listener.onMessage(data, (int) bytes);
        return UCS_OK;
    }

    long onError(long peer, long endpoint, long status) {
        listener.onError((int) peer, (byte) status);
        return 0;
    }
}
