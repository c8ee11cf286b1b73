/* Kernel launches in the runtime API. */
#include "device/launch.h"

#include "api/api.h"
#include "api/compiler_calls.h"

/* What stood between the chevrons. A launch's arguments may themselves launch kernels, so these nest. */
typedef struct {
    dim3 blocks, threads;
    size_t dynamic_shared;
    cudaStream_t stream;
    const void *site;
} Configuration;

enum { MAX_NESTED_LAUNCHES = 32 };

/* A ring, since an exception in an argument leaves its configuration behind for good. */
static _Thread_local struct {
    Configuration pushed[MAX_NESTED_LAUNCHES];
    unsigned top;
    const void *site; /* of the one just popped */
} chevrons;

API unsigned __cudaPushCallConfiguration(dim3 gridDim, dim3 blockDim, size_t sharedMem, struct CUstream_st *stream) {
    chevrons.pushed[++chevrons.top % MAX_NESTED_LAUNCHES] =
        (Configuration){gridDim, blockDim, sharedMem, stream, __builtin_return_address(0)};
    return 0;
}

API cudaError_t __cudaPopCallConfiguration(dim3 *gridDim, dim3 *blockDim, size_t *sharedMem, void *stream) {
    if (!chevrons.top)
        return api_finish(
            refuse(THIS_CALL, cudaErrorMissingConfiguration, "a kernel was called like a function, without <<<...>>>"));
    const Configuration *popped = &chevrons.pushed[chevrons.top-- % MAX_NESTED_LAUNCHES];
    *gridDim = popped->blocks;
    *blockDim = popped->threads;
    *sharedMem = popped->dynamic_shared;
    *(cudaStream_t *)stream = popped->stream;
    chevrons.site = popped->site;
    return cudaSuccess;
}

/* The handle goes straight back to __cudaLaunchKernel, so the stub's address will do, and nothing is loaded yet. */
API cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *stub) {
    *kernel = (cudaKernel_t)stub;
    return cudaSuccess;
}

static LaunchRequest request_of(const void *entry, dim3 blocks, dim3 threads, void **args, size_t dynamic_shared) {
    return (LaunchRequest){.entry = entry,
                           .blocks = {blocks.x, blocks.y, blocks.z},
                           .threads = {threads.x, threads.y, threads.z},
                           .dynamic_shared = dynamic_shared,
                           .args = args};
}

/* A launch with chevrons arrives from the compiler's stub. The user's own line is where they were pushed. */
static cudaError_t launch_from_stub(Call call, LaunchRequest request, cudaStream_t stream) {
    if (chevrons.site) {
        call.name = "cudaLaunchKernel";
        call.site = chevrons.site;
        chevrons.site = NULL;
    }
    return api_finish(launch_submit(call, &request, stream));
}

API cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 gridDim, dim3 blockDim, void **args, size_t sharedMem,
                                   cudaStream_t stream) {
    return launch_from_stub(THIS_CALL, request_of(kernel, gridDim, blockDim, args, sharedMem), stream);
}

API cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args, size_t sharedMem,
                                 cudaStream_t stream) {
    return launch_from_stub(THIS_CALL, request_of(func, gridDim, blockDim, args, sharedMem), stream);
}

API cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                            size_t sharedMem, cudaStream_t stream) {
    LaunchRequest request = request_of(func, gridDim, blockDim, args, sharedMem);
    request.cooperative = true;
    return api_finish(launch_submit(THIS_CALL, &request, stream));
}

API cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args) {
    Call call = THIS_CALL;
    RUNTIME_TRY(NEED(call, config));
    LaunchRequest request = request_of(func, config->gridDim, config->blockDim, args, config->dynamicSmemBytes);
    request.attributes = config->attrs;
    request.attribute_count = config->numAttrs;
    return api_finish(launch_submit(call, &request, config->stream));
}
