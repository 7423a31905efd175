package jmpi.ffi.ucx;

/** UCX's constants, by their C names. A test checks each against the headers of every supported UCX. */
final class Constants {
    static final int UCP_API_MAJOR = 1;
    static final int UCP_PARAM_FIELD_FEATURES = 1;
    static final int UCP_PARAM_FIELD_MT_WORKERS_SHARED = 1 << 5;
    static final int UCP_PARAM_FIELD_ESTIMATED_NUM_EPS = 1 << 6;
    static final int UCP_FEATURE_RMA = 1 << 1;
    static final int UCP_FEATURE_WAKEUP = 1 << 4;
    static final int UCP_FEATURE_AM = 1 << 6;
    static final int UCP_WORKER_PARAM_FIELD_THREAD_MODE = 1;
    static final int UCS_THREAD_MODE_SERIALIZED = 1;
    static final int UCP_AM_HANDLER_PARAM_FIELD_ID = 1;
    static final int UCP_AM_HANDLER_PARAM_FIELD_FLAGS = 1 << 1;
    static final int UCP_AM_HANDLER_PARAM_FIELD_CB = 1 << 2;
    static final int UCP_AM_FLAG_WHOLE_MSG = 1;
    static final int UCP_AM_SEND_FLAG_EAGER = 1 << 1;
    static final int UCP_EP_PARAM_FIELD_REMOTE_ADDRESS = 1;
    static final int UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE = 1 << 1;
    static final int UCP_EP_PARAM_FIELD_ERR_HANDLER = 1 << 2;
    static final int UCP_ERR_HANDLING_MODE_PEER = 1;
    static final int UCP_EP_CLOSE_FLAG_FORCE = 1;
    static final int UCP_MEM_MAP_PARAM_FIELD_ADDRESS = 1;
    static final int UCP_MEM_MAP_PARAM_FIELD_LENGTH = 1 << 1;
    static final int UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE = 1 << 4;
    static final int UCP_OP_ATTR_FIELD_FLAGS = 1 << 4;
    static final int UCP_OP_ATTR_FIELD_MEMORY_TYPE = 1 << 6;
    static final int UCP_OP_ATTR_FIELD_MEMH = 1 << 8;
    static final int UCS_MEMORY_TYPE_HOST = 0;
    static final int UCS_CONFIG_PRINT_CONFIG = 1;
    static final int UCS_OK = 0;
    static final int UCS_INPROGRESS = 1;
    static final int UCS_ERR_LAST = -100;
    static final int UCS_LOG_FUNC_RC_STOP = 0;
    static final int UCS_LOG_FUNC_RC_CONTINUE = 1;

    private Constants() {}
}
