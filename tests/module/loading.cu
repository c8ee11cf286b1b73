// Modules, libraries, linking, launches and function attributes in the driver API, and variables in the runtime's.
#include "harness.h"

#define PTX(body) ".version 7.0\n.target sm_80\n.address_size 64\n" body

static const char adder[] = PTX(R"(
.visible .global .u32 base = 7;
.visible .global .u64 pointer = generic(base);
.visible .const .b8 table[12];
.visible .global .attribute(.managed) .u32 everywhere = 9;
.visible .entry add(.param .u64 out, .param .u32 n) {
    .reg .b32 r<2>; .reg .b64 a<2>;
    ld.param.u64 a0, [out]; ld.param.u32 r0, [n];
    ld.global.u64 a1, [pointer]; ld.u32 r1, [a1];
    add.u32 r0, r0, r1; st.u32 [a0], r0; ret;
}
.visible .entry shaped() .reqntid 8, 4 { ret; }
)");
static const char caller[] = PTX(R"(
.extern .func (.param .u32 result) answer();
.visible .entry ask(.param .u64 out, .param .u32 n) {
    .reg .b32 r; .reg .b64 a; .param .u32 result;
    call (result), answer; ld.param.u32 r, [result];
    ld.param.u64 a, [out]; st.u32 [a], r; ret;
}
)");
static const char callee[] = PTX(".visible .func (.param .u32 result) answer() { st.param.u32 [result], 42; ret; }");
static const char broken[] = PTX(".visible .entry (");

static int *result;

static int run(CUfunction function, int n = 0) {
    void *args[] = {&result, &n};
    CK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, args, nullptr));
    return download(result, 1)[0];
}

static CUmodule load(const void *image) {
    CUmodule module;
    CK(cuModuleLoadData(&module, image));
    return module;
}

static CUfunction find(CUmodule module, const char *name) {
    CUfunction function;
    CK(cuModuleGetFunction(&function, module, name));
    return function;
}

static void modules() {
    CUmodule module;
    SHOW(cuModuleLoadData(&module, ""));
    SHOW(cuModuleLoadData(&module, "hello world"));
    SHOW(cuModuleLoadData(&module, nullptr));
    SHOW(cuModuleLoad(&module, "/no/such/file"));
    SHOW(cuModuleLoad(&module, nullptr));
    char log[256] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    SHOW(cuModuleLoadDataEx(&module, broken, 2, options, values));
    showInt("the log says why", strlen(log) > 10 && size_t(values[1]) > 10);

    module = load(adder);
    CUfunction function;
    CUdeviceptr address;
    size_t size;
    SHOW(cuModuleGetFunction(&function, module, "absent"));
    SHOW(cuModuleGetFunction(&function, module, nullptr));
    SHOW(cuModuleGetFunction(&function, nullptr, "add"));
    SHOW(cuModuleGetGlobal(&address, &size, module, "absent"));
    SHOW(cuModuleGetGlobal(nullptr, nullptr, module, "base"));
    SHOW(cuModuleGetGlobal(&address, &size, module, "base"));
    CK(cuMemsetD32(address, 100, 1));
    show("its variable, and another module's",
         fmt("%d %d", run(find(module, "add"), 5), run(find(load(adder), "add"), 5)));
    unsigned count;
    CK(cuModuleGetFunctionCount(&count, module));
    show("functions", fmt("%u", count));
    CUfunction functions[4];
    SHOW(cuModuleEnumerateFunctions(functions, 1, module));
    SHOW(cuModuleEnumerateFunctions(functions, 4, module));
    SHOW(cuModuleUnload(module));
}

static void attributes() {
    CUmodule module = load(adder);
    CUfunction add = find(module, "add");
    for (int attribute = 0; attribute <= 16; attribute++) {
        // These depend on the compiler and the card.
        if (attribute == CU_FUNC_ATTRIBUTE_NUM_REGS || attribute == CU_FUNC_ATTRIBUTE_BINARY_VERSION) continue;
        int value = -7;
        CUresult error = cuFuncGetAttribute(&value, CUfunction_attribute(attribute), add);
        show(fmt("attribute %d", attribute), fmt("error %d, %d", error, value));
    }
    SHOW(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_NUM_REGS, 1));
    SHOW(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, 101));
    SHOW(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, -1));
    SHOW(cuFuncSetCacheConfig(add, CUfunc_cache(9)));
    size_t offset, size;
    SHOW(cuFuncGetParamInfo(add, 2, &offset, &size));
    CK(cuFuncGetParamInfo(add, 1, &offset, &size));
    show("the second parameter", fmt("%zu bytes at %zu", size, offset));
    for (int limit : {0, 100, 700}) {
        int blocks, threads;
        CK(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, add, nullptr, 0, limit));
        showInt(fmt("the best block size up to %d", limit), threads);
    }
}

static void launches() {
    CUmodule module = load(adder);
    CUfunction add = find(module, "add"), shaped = find(module, "shaped");
    struct {
        int *out, n, more[9];
    } packed = {result, 5};
    for (size_t size : {12, 0, 8, 16, 48}) {
        void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                         CU_LAUNCH_PARAM_END};
        probe(fmt("%zu bytes of packed arguments", size), cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, extra));
        if (size == 12) showInt("they give", download(result, 1)[0]);
    }
    SHOW(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, nullptr));
    SHOW(cuLaunchKernel(nullptr, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, nullptr));
    SHOW(cuLaunchKernel(shaped, 1, 1, 1, 8, 4, 1, 0, 0, nullptr, nullptr));
    SHOW(cuLaunchKernel(shaped, 1, 1, 1, 32, 1, 1, 0, 0, nullptr, nullptr));
}

static void libraries() {
    CUlibrary library;
    CUkernel kernel;
    CUmodule module;
    CUdeviceptr address;
    CK(cuLibraryLoadData(&library, adder, nullptr, nullptr, 0, nullptr, nullptr, 0));
    SHOW(cuLibraryGetKernel(&kernel, library, "absent"));
    SHOW(cuLibraryGetKernel(&kernel, library, "add"));
    showInt("a kernel launched as a function", run(CUfunction(kernel), 1));
    SHOW(cuLibraryGetManaged(&address, nullptr, library, "base"));
    SHOW(cuLibraryGetGlobal(&address, nullptr, library, "everywhere"));
    SHOW(cuLibraryGetManaged(&address, nullptr, library, "everywhere"));
    showInt("the host reads", *(int *)address);
    SHOW(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1000, kernel, 0));
    SHOW(cuLibraryGetModule(&module, library));
    int limit;
    CK(cuFuncGetAttribute(&limit, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, find(module, "add")));
    showInt("its function's limit", limit);
    SHOW(cuModuleUnload(module));
    SHOW(cuLibraryUnload(nullptr));
    SHOW(cuLibraryUnload(library));
}

static void link(const char *label, std::vector<const char *> texts) {
    CUlinkState state;
    CK(cuLinkCreate(0, nullptr, nullptr, &state));
    CUresult error = CUDA_SUCCESS;
    for (const char *ptx : texts)
        if (!error)
            error = cuLinkAddData(state, CU_JIT_INPUT_PTX, (void *)ptx, strlen(ptx) + 1, "part", 0, nullptr, nullptr);
    void *image;
    size_t size;
    if (!error) error = cuLinkComplete(state, &image, &size);
    showInt(label, error ? -1 : run(find(load(image), "ask")));
    CK(cuLinkDestroy(state));
}

__device__ int table[4] = {1, 2, 3, 4};
__device__ int *last = &table[3];
__constant__ int factor;
__managed__ int total = 100;

__global__ void accumulate() { atomicAdd(&total, *last * factor); }

__global__ void reverse(int *values) {
    __shared__ int staged[1000];
    staged[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = staged[999 - threadIdx.x];
}

static void symbols() {
    int three = 3;
    size_t size;
    SHOW(cudaMemcpyToSymbol(factor, &three, 4));
    SHOW(cudaMemcpyToSymbol(table, &three, 4, 12));
    // More shapes than a kernel gets variants for.
    for (int threads = 1; threads <= 11; threads++) accumulate<<<1, threads>>>();
    CK(cudaDeviceSynchronize());
    showInt("total", total);
    SHOW(cudaMemcpyToSymbol(table, &three, 4, 16));
    SHOW(cudaMemcpyToSymbol(table, &three, 0, 99));
    SHOW(cudaMemcpyToSymbol((const void *)result, &three, 4));
    SHOW(cudaMemcpyToSymbol((const void *)nullptr, &three, 4));
    SHOW(cudaMemcpyToSymbol(table, &three, 4, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyFromSymbol(&three, table, 4, 0, cudaMemcpyHostToHost));
    SHOW(cudaGetSymbolSize(&size, table));
    show("size", fmt("%zu", size));
}

static void runtime_functions() {
    void *args[] = {&result};
    cudaFuncAttributes found;
    SHOW(cudaLaunchKernel((const void *)symbols, 1, 1, args, 0, 0));
    SHOW(cudaLaunchKernel((const void *)reverse, 1, 1, nullptr, 0, 0));
    SHOW(cudaFuncGetAttributes(&found, (const void *)symbols));
    SHOW(cudaFuncGetAttributes(&found, (const void *)nullptr));
    for (int threads : {-1, 0, 1, 33, 256, 1024, 1025})
        for (size_t shared : {0, 100000}) {
            int blocks = -7;
            cudaError_t error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reverse, threads, shared);
            show(fmt("blocks of %d threads with %zu bytes", threads, shared), fmt("error %d, %d", error, blocks));
        }
    for (int blocks : {0, 1, 9}) {
        size_t shared = 7;
        cudaError_t error = cudaOccupancyAvailableDynamicSMemPerBlock(&shared, reverse, blocks, 256);
        show(fmt("shared memory for %d blocks", blocks), fmt("error %d, %zu", error, shared));
    }
    cudaGetLastError();

    CK(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 1000));
    CK(cudaDeviceReset());
    CK(cudaFuncGetAttributes(&found, reverse));
    int value;
    CK(cudaMemcpyFromSymbol(&value, table, 4, 12));
    show("after a reset", fmt("limit %d, variable %d", found.maxDynamicSharedSizeBytes, value));
}

int main() {
    result = zeros<int>(1);
    modules();
    attributes();
    launches();
    libraries();
    link("linked", {caller, callee});
    link("linked with a function missing", {caller});
    link("linked with a function twice", {caller, callee, callee});
    link("linked with a broken part", {caller, broken});
    symbols();
    runtime_functions();
}
