// What the API reference says of entry points, devices, contexts, streams and events, and what lies just beyond it.
#include "graphs.h"
#include "pointers.h"

static void entryPoints() {
    void *function, *legacy, *perThread;
    CK(cudaGetDriverEntryPointByVersion("cuStreamQuery", &legacy, 12000, cudaEnableLegacyStream));
    CK(cudaGetDriverEntryPointByVersion("cuStreamQuery", &perThread, 12000, cudaEnablePerThreadDefaultStream));
    auto form = [&] { return function == legacy ? "legacy" : function == perThread ? "per-thread" : "neither"; };
    for (u64 flags : {0ull, 3ull, 4ull, 5ull, 6ull, 1ull << 32}) {
        function = nullptr;
        int code = cudaGetDriverEntryPointByVersion("cuStreamQuery", &function, 12000, flags);
        show(fmt("the runtime with flags %#llx", flags), fmt("%d, %s", code, form()));
        function = nullptr;
        code = cuGetProcAddress("cuStreamQuery", &function, 12000, flags, nullptr);
        show(fmt("the driver with flags %#llx", flags), fmt("%d, %s", code, form()));
    }
    PROBE(cudaGetDriverEntryPointByVersion("cuInit", &function, 12000, 3, nullptr));
    PROBE(cuGetProcAddress("cuInit", &function, -1, 0, nullptr));
    const char *text = "";
    PROBE(cuGetErrorName(CUresult(cudaErrorInvalidPitchValue), &text));
    SHOW(text == nullptr);
    PROBE(cuGetErrorString(CUresult(12345), &(text = "")));
    SHOW(text == nullptr);
    PROBE(cudaDriverGetVersion(nullptr));
    PROBE(cudaRuntimeGetVersion(nullptr));
    PROBE(cuDriverGetVersion(nullptr));
}

static void logs() {
    static char buffer[30000];
    size_t size = sizeof buffer;
    cudaLogIterator next;
    CK(cudaFree(nullptr));
    PROBE(cudaLogsCurrent(&next, 1));
    PROBE(cudaLogsDumpToMemory(&next, buffer, &size, 1));
    PROBE(cudaLogsDumpToMemory(&next, nullptr, &(size = 99), 0));
    PROBE(cudaLogsDumpToMemory(&next, buffer, nullptr, 0));
    PROBE(cudaLogsDumpToMemory(&next, buffer, &(size = 0), 0));
    strcpy(buffer, "old"), CK(cudaLogsCurrent(&next, 0));
    PROBE(cudaLogsDumpToMemory(&next, buffer, &(size = 99), 0));
    SHOW(strlen(buffer));
    PROBE(cudaLogsDumpToFile(&next, nullptr, 0));
    PROBE(cudaLogsRegisterCallback([](void *, cudaLogLevel, char *, size_t) {}, nullptr, nullptr));
}

static void noDevice() {
    int count = 7;
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    PROBE(cuInit(0));
    PROBE(cuDeviceGetCount(&count));
    SHOW(count);
    PROBE(cuDeviceGet(&count, 0));
    PROBE(cuCtxGetCurrent(new CUcontext));
    PROBE(cudaGetDeviceCount(&(count = 7)));
    SHOW(count);
    PROBE(cudaGetDevice(&count));
    PROBE(cudaSetDevice(0));
    PROBE(cudaDriverGetVersion(&count));
    PROBE(cudaGetLastError());
}

static void beforeInit() {
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    PROBE(cuThreadExchangeStreamCaptureMode(&mode));
    PROBE(cuMemAddressFree(GRANULE, GRANULE));
    PROBE(cuMemRetainAllocationHandle(new CUmemGenericAllocationHandle, &mode));
    PROBE(cuMemGetAddressRange(new CUdeviceptr, nullptr, GRANULE));
    PROBE(cuLogsCurrent(new CUlogIterator, 0));
}

static void initialising() {
    int active;
    unsigned flags;
    CUcontext current;
    CK(cudaInitDevice(0, cudaDeviceScheduleYield, cudaInitDeviceFlagsAreValid));
    CK(cuCtxGetCurrent(&current)), CK(cuDevicePrimaryCtxGetState(0, &flags, &active));
    show("once initialised", fmt("current %d, active %d, flags %u", current != nullptr, active, flags));
    CUcontext own;
    CK(cuCtxCreate(&own, nullptr, 0, 0)), CK(cudaInitDevice(0, 0, 0)), CK(cuCtxGetCurrent(&current));
    SHOW(current == own);
}

static void devices() {
    int value = 99;
    PROBE(cudaSetValidDevices(&value, 1));
    PROBE(cudaSetValidDevices(nullptr, 1));
    PROBE(cudaInitDevice(0, 3, cudaInitDeviceFlagsAreValid));
    PROBE(cudaInitDevice(0, 3, 0));
    CK(cudaFree(nullptr));
    PROBE(cudaChooseDevice(&value, nullptr));
    PROBE(cudaChooseDevice(nullptr, new cudaDeviceProp()));
    PROBE(cudaDeviceSetSharedMemConfig(cudaSharedMemConfig(9)));
    PROBE(cuCtxSetSharedMemConfig(CUsharedconfig(9)));
    PROBE(cuCtxSetCacheConfig(CUfunc_cache(9)));
    PROBE(cudaDeviceGetP2PAttribute(nullptr, cudaDevP2PAttrAccessSupported, 0, 0));
    PROBE(cudaDeviceGetP2PAttribute(&value, cudaDeviceP2PAttr(99), 0, 0));
    PROBE(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 99));
    PROBE(cudaDeviceEnablePeerAccess(0, 1));
    PROBE(cudaDeviceDisablePeerAccess(99));
    PROBE(cuDeviceGetExecAffinitySupport(&value, CUexecAffinityType(9), 0));
    PROBE(cuDeviceGetExecAffinitySupport(&value, CU_EXEC_AFFINITY_TYPE_SM_COUNT, 99));
    PROBE(cuDeviceComputeCapability(&value, nullptr, 0));
    PROBE(cudaDeviceGetPCIBusId(new char[32] + 4, 0, 0));
    for (int length : {1, 4, 12, 13}) {
        char name[64] = {}, id[64] = {};
        int named = cuDeviceGetName(name, length, 0), identified = cudaDeviceGetPCIBusId(id, length, 0);
        show(fmt("room for %d", length), fmt("name %d, %zu; id %d, %zu", named, strlen(name), identified, strlen(id)));
    }
    size_t shared, graphics;
    CK(cuCtxGetLimit(&shared, CUlimit(7))), CK(cuCtxGetLimit(&graphics, CUlimit(8)));
    CK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxSharedMemoryPerMultiprocessor, 0));
    SHOW(value - s64(shared));
    SHOW(graphics);
    PROBE(cudaDeviceGetLimit(&shared, cudaLimit(7)));
    for (int limit : {7, 8, 9, 10}) {
        size_t size;
        show(fmt("limit %d", limit),
             fmt("get %d, set %d", cuCtxGetLimit(&size, CUlimit(limit)), cuCtxSetLimit(CUlimit(limit), 0)));
    }
}

static void showPrimary(const char *when) {
    unsigned flags;
    int active;
    CK(cuDevicePrimaryCtxGetState(0, &flags, &active));
    show(when, fmt("flags %u, active %d", flags, active));
}

static void primaryContexts() {
    CUcontext primary, current;
    u64 first, second;
    CK(cuInit(0));
    PROBE(cuDevicePrimaryCtxSetFlags(0, 3));
    PROBE(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
    PROBE(cuDevicePrimaryCtxReset(0));
    showPrimary("reset while inactive");
    CK(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
    CK(cuDevicePrimaryCtxRetain(&primary, 0)), CK(cuDevicePrimaryCtxRetain(&primary, 0));
    CK(cuCtxPushCurrent(primary)), CK(cuCtxGetId(primary, &first));
    PROBE(cuCtxSetFlags(CU_CTX_MAP_HOST | CU_CTX_SCHED_SPIN));
    showPrimary("set as the current one");
    unsigned flags;
    SHOW(cuCtxGetFlags(&flags), flags);
    SHOW(cudaGetDeviceFlags(&flags), flags);
    CK(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_BLOCKING_SYNC));
    SHOW(cuCtxGetFlags(&flags), flags);
    PROBE(cuCtxSetFlags(3));
    PROBE(cuCtxSetFlags(0x100));
    PROBE(cuDevicePrimaryCtxReset(0));
    showPrimary("reset");
    PROBE(cuDevicePrimaryCtxRelease(0));
    CK(cuDevicePrimaryCtxRetain(&primary, 0)), CK(cuCtxGetId(primary, &second));
    SHOW(first != second);
    CK(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
    PROBE(cuDevicePrimaryCtxRelease(0));
    showPrimary("released once");
    PROBE(cuDevicePrimaryCtxRelease(0));
    showPrimary("released twice");
    CK(cuCtxGetCurrent(&current));
    SHOW(current == primary);
    PROBE(cuCtxPopCurrent(nullptr));
}

static void ownContexts() {
    CUcontext a, b, current;
    CUctxCreateParams params = {};
    CUexecAffinityParam affinity = {CU_EXEC_AFFINITY_TYPE_SM_COUNT, {{1}}};
    unsigned flags;
    void *mapped;
    CK(cuInit(0));
    PROBE(cuCtxCreate(&a, &params, 0, 0));
    CK(cuCtxGetFlags(&flags));
    SHOW(flags);
    CK(cudaGetDeviceFlags(&flags));
    SHOW(flags);
    PROBE(cudaHostGetDevicePointer(&mapped, pinned<int>(1), 0));
    PROBE((params = {&affinity, 1}, cuCtxCreate(&b, &params, 0, 0)));
    PROBE((params = {nullptr, 1}, cuCtxCreate(&b, &params, 0, 0)));
    if (PROBE((params = {&affinity, -1}, cuCtxCreate(&b, &params, 0, 0)))) CK(cuCtxDestroy(b));
    PROBE(cuCtxCreate(&b, nullptr, 0, 99));
    PROBE(cuCtxEnablePeerAccess(nullptr, 0));
    PROBE(cuCtxDisablePeerAccess(nullptr));
    PROBE(cuCtxEnablePeerAccess(a, 1));
    PROBE(cuCtxRecordEvent(nullptr, newEvent()));
    PROBE(cuCtxRecordEvent(a, newEvent(cudaEventInterprocess | cudaEventDisableTiming)));
    PROBE(cuCtxDetach(nullptr));
    std::thread([&] { CK(cuCtxDestroy(a)); }).join();
    CK(cuCtxGetCurrent(&current));
    SHOW(current == a);
    PROBE(cuCtxSynchronize());
    PROBE(cuCtxGetFlags(&flags));
    PROBE(cuCtxGetDevice(new CUdevice));
    PROBE(cuMemAlloc(new CUdeviceptr, 4));
    PROBE(cudaMalloc(&mapped, 4));
    PROBE(cuCtxPopCurrent(&current));
    PROBE(cuCtxSetCurrent(nullptr));
    PROBE(cuStreamGetCtx(CU_STREAM_PER_THREAD, &current));
}

static void streamAttributes() {
    cudaStream_t a, b = newStream();
    cudaStreamAttrValue value = {};
    int priority;
    CK(cudaStreamCreateWithPriority(&a, 0, -2));
    CK(cudaStreamCopyAttributes(b, a)), CK(cudaStreamGetPriority(b, &priority));
    SHOW(priority);
    for (int id = 0; id <= 17; id++) {
        value = {};
        int get = cudaStreamGetAttribute(a, cudaStreamAttrID(id), &value);
        value = {};
        show(fmt("attribute %d", id),
             fmt("get %d, set %d", get, cudaStreamSetAttribute(a, cudaStreamAttrID(id), &value)));
    }
    value.priority = -1;
    PROBE(cudaStreamSetAttribute(0, cudaLaunchAttributePriority, &value));
    CK(cudaStreamGetPriority(0, &priority));
    SHOW(priority);
    PROBE(cudaStreamCopyAttributes(a, a));
    PROBE(cudaStreamCopyAttributes(cudaStreamPerThread, a));
    for (auto [hit, miss] : {std::pair{9, 0}, {0, 9}}) {
        value.accessPolicyWindow = {zeros<int>(4), 16, 1, cudaAccessProperty(hit), cudaAccessProperty(miss)};
        probe(fmt("properties %d and %d", hit, miss),
              cudaStreamSetAttribute(a, cudaLaunchAttributeAccessPolicyWindow, &value));
    }
    CUcontext context;
    PROBE(cuStreamGetCtx_v2(a, &context, nullptr));
    PROBE(cuStreamGetCtx_v2(a, nullptr, new CUgreenCtx));
    PROBE(cuStreamGetCtx_v2(a, nullptr, nullptr));
    PROBE(cuStreamGetGreenCtx(a, nullptr));
    u64 own, other;
    CK(cudaStreamGetId(cudaStreamPerThread, &own));
    std::thread([&] { CK(cudaStreamGetId(cudaStreamPerThread, &other)); }).join();
    SHOW(own != other);
}

static void callbacks() {
    static cudaStream_t told;
    for (cudaStream_t stream : {cudaStream_t(0), cudaStreamLegacy, cudaStreamPerThread}) {
        CK(cudaStreamAddCallback(stream, [](cudaStream_t given, cudaError_t, void *) { told = given; }, nullptr, 0));
        SYNC();
        SHOW(told == stream);
    }
    static int *number = zeros<int>(1);
    static cudaEvent_t event = newEvent();
    auto makeCalls = [](void *) {
        int value;
        PROBE(cudaGetDevice(&value));
        PROBE(cudaGetDeviceCount(&value));
        PROBE(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
        PROBE(cudaDriverGetVersion(&value));
        PROBE(cudaPointerGetAttributes(new cudaPointerAttributes, number));
        PROBE(cudaMalloc(new void *, 4));
        PROBE(cudaEventQuery(event));
        PROBE(cuEventQuery(event));
        PROBE(cudaEventSynchronize(event));
        PROBE(cudaStreamQuery(0));
        PROBE(cudaGraphCreate(new cudaGraph_t, 0));
        PROBE(cuDeviceGetCount(&value));
        PROBE(cuCtxGetCurrent(new CUcontext));
        PROBE(cuMemFree(at(number)));
    };
    CK(cudaEventRecord(event)), SYNC();
    CK(cudaLaunchHostFunc(0, makeCalls, nullptr));
    SYNC();
}

static void memoryOperations() {
    cudaStream_t stream = newStream();
    u64 *words = pinned<u64>(2), own = 0;
    PROBE(cuStreamWriteValue32(stream, at(&own), 1, 0));
    PROBE(cuStreamWaitValue32(stream, at(&own), 0, 0));
    PROBE(cuStreamWriteValue32(stream, at(words) + 2, 1, 0));
    PROBE(cuStreamWriteValue64(stream, at(words) + 4, 1, 0));
    PROBE(cuStreamWriteValue32(stream, at(words), 1, CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER));
    PROBE(cuStreamWriteValue64(stream, at(words), 1, CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER));
    PROBE(cuStreamWriteValue64(stream, at(words), 0x80000000fffffff0, 0));
    PROBE(cuStreamWaitValue32(stream, at(words), 0x7ffffff5, CU_STREAM_WAIT_VALUE_GEQ));
    PROBE(cuStreamWaitValue64(stream, at(words), 5ull << 60, CU_STREAM_WAIT_VALUE_GEQ));
    PROBE(cuStreamWaitValue32(stream, at(words), 0x10, CU_STREAM_WAIT_VALUE_AND));
    PROBE(cuStreamWaitValue32(stream, at(words), 7, CU_STREAM_WAIT_VALUE_NOR));
    PROBE(cudaStreamSynchronize(stream));
    PROBE(cuStreamBatchMemOp(stream, 0, nullptr, 1));
    for (unsigned flags : {0, 1, 2}) {
        CUstreamBatchMemOpParams barrier = {.memoryBarrier = {CU_STREAM_MEM_OP_BARRIER, flags}};
        probe(fmt("a barrier with flags %u", flags), cuStreamBatchMemOp(stream, 1, &barrier, 0));
    }
}

int main() {
    SECTION(entryPoints);
    SECTION(logs);
    SECTION(noDevice);
    SECTION(beforeInit);
    SECTION(initialising);
    SECTION(devices);
    SECTION(primaryContexts);
    SECTION(ownContexts);
    SECTION(streamAttributes);
    SECTION(callbacks);
    SECTION(memoryOperations);
}
