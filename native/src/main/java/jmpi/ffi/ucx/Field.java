package jmpi.ffi.ucx;

import jmpi.ffi.RawMemory;

/** The members of UCX's structs that jmpi uses. A test checks each against the headers of every supported UCX. */
enum Field {
    CONTEXT_MASK("ucp_params_t", "field_mask", 0, 8),
    CONTEXT_FEATURES("ucp_params_t", "features", 8, 8),
    CONTEXT_SHARED("ucp_params_t", "mt_workers_shared", 48, 4),
    CONTEXT_ENDPOINTS("ucp_params_t", "estimated_num_eps", 56, 8),
    WORKER_MASK("ucp_worker_params_t", "field_mask", 0, 8),
    WORKER_THREAD_MODE("ucp_worker_params_t", "thread_mode", 8, 4),
    HANDLER_MASK("ucp_am_handler_param_t", "field_mask", 0, 8),
    HANDLER_ID("ucp_am_handler_param_t", "id", 8, 4),
    HANDLER_FLAGS("ucp_am_handler_param_t", "flags", 12, 4),
    HANDLER_CALLBACK("ucp_am_handler_param_t", "cb", 16, 8),
    ENDPOINT_MASK("ucp_ep_params_t", "field_mask", 0, 8),
    ENDPOINT_ADDRESS("ucp_ep_params_t", "address", 8, 8),
    ENDPOINT_ERROR_MODE("ucp_ep_params_t", "err_mode", 16, 4),
    ENDPOINT_ERROR_CALLBACK("ucp_ep_params_t", "err_handler.cb", 24, 8),
    ENDPOINT_ERROR_ARGUMENT("ucp_ep_params_t", "err_handler.arg", 32, 8),
    MAP_MASK("ucp_mem_map_params_t", "field_mask", 0, 8),
    MAP_ADDRESS("ucp_mem_map_params_t", "address", 8, 8),
    MAP_LENGTH("ucp_mem_map_params_t", "length", 16, 8),
    MAP_MEMORY_TYPE("ucp_mem_map_params_t", "memory_type", 32, 4),
    REQUEST_MASK("ucp_request_param_t", "op_attr_mask", 0, 4),
    REQUEST_FLAGS("ucp_request_param_t", "flags", 4, 4),
    REQUEST_MEMORY_TYPE("ucp_request_param_t", "memory_type", 48, 4),
    REQUEST_REGISTRATION("ucp_request_param_t", "memh", 64, 8);

    /** More than any of these structs takes, in any version. */
    static final int STRUCT_BYTES = 512;

    final String struct;
    final String member;
    final int offset;
    final int bytes;

    Field(String struct, String member, int offset, int bytes) {
        this.struct = struct;
        this.member = member;
        this.offset = offset;
        this.bytes = bytes;
    }

    void set(long address, long value) {
        if (bytes == Long.BYTES) {
            RawMemory.putLong(address + offset, value);
        } else {
            RawMemory.putInt(address + offset, (int) value);
        }
    }
}
