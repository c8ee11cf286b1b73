/* The runtime's C++ overloads, which take typed pointers, kernels and device variables without casts. */
#pragma once

#include "../cuda_runtime_api.h"

#define __HEDDLE_OVERLOAD static __HEDDLE_INLINE cudaError_t

/* Allocation */
template <class _T> __HEDDLE_OVERLOAD cudaMalloc(_T **pointer, size_t size) {
    return ::cudaMalloc((void **)pointer, size);
}

template <class _T> __HEDDLE_OVERLOAD cudaMallocPitch(_T **pointer, size_t *pitch, size_t width, size_t height) {
    return ::cudaMallocPitch((void **)pointer, pitch, width, height);
}

template <class _T>
__HEDDLE_OVERLOAD cudaMallocManaged(_T **pointer, size_t size, unsigned flags = cudaMemAttachGlobal) {
    return ::cudaMallocManaged((void **)pointer, size, flags);
}

template <class _T> __HEDDLE_OVERLOAD cudaHostAlloc(_T **pointer, size_t size, unsigned flags) {
    return ::cudaHostAlloc((void **)pointer, size, flags);
}

template <class _T> __HEDDLE_OVERLOAD cudaMallocHost(_T **pointer, size_t size, unsigned flags = 0) {
    return flags ? ::cudaHostAlloc((void **)pointer, size, flags) : ::cudaMallocHost((void **)pointer, size);
}

template <class _T> __HEDDLE_OVERLOAD cudaHostGetDevicePointer(_T **device, void *host, unsigned flags) {
    return ::cudaHostGetDevicePointer((void **)device, host, flags);
}

template <class _T> __HEDDLE_OVERLOAD cudaMallocAsync(_T **pointer, size_t size, cudaStream_t stream) {
    return ::cudaMallocAsync((void **)pointer, size, stream);
}

template <class _T>
__HEDDLE_OVERLOAD cudaMallocFromPoolAsync(_T **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
    return ::cudaMallocFromPoolAsync((void **)pointer, size, pool, stream);
}

template <class _T>
__HEDDLE_OVERLOAD cudaMallocAsync(_T **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
    return ::cudaMallocFromPoolAsync((void **)pointer, size, pool, stream);
}

template <class _T>
__HEDDLE_OVERLOAD cudaStreamAttachMemAsync(cudaStream_t stream, _T *pointer, size_t length = 0,
                                           unsigned flags = cudaMemAttachSingle) {
    return ::cudaStreamAttachMemAsync(stream, (void *)pointer, length, flags);
}

template <class _To, class _From>
__HEDDLE_OVERLOAD cudaMemcpyBatchAsync(_To *const *to, _From *const *from, const size_t *sizes, size_t count,
                                       cudaMemcpyAttributes *attributes, size_t *firsts, size_t attribute_count,
                                       cudaStream_t stream) {
    return ::cudaMemcpyBatchAsync((void *const *)to, (const void *const *)from, sizes, count, attributes, firsts,
                                  attribute_count, stream);
}

template <class _To, class _From>
__HEDDLE_OVERLOAD cudaMemcpyBatchAsync(_To *const *to, _From *const *from, const size_t *sizes, size_t count,
                                       cudaMemcpyAttributes attributes, cudaStream_t stream) {
    size_t first = 0;
    return cudaMemcpyBatchAsync(to, from, sizes, count, &attributes, &first, 1, stream);
}

#define __HEDDLE_PREFETCH_BATCH(name)                                                                                  \
    template <class _T>                                                                                                \
    __HEDDLE_OVERLOAD name(_T **starts, size_t *sizes, size_t count, cudaMemLocation *locations, size_t *firsts,       \
                           size_t location_count, unsigned long long flags, cudaStream_t stream) {                     \
        return ::name((void **)starts, sizes, count, locations, firsts, location_count, flags, stream);                \
    }                                                                                                                  \
    template <class _T>                                                                                                \
    __HEDDLE_OVERLOAD name(_T **starts, size_t *sizes, size_t count, cudaMemLocation location,                         \
                           unsigned long long flags, cudaStream_t stream) {                                            \
        size_t first = 0;                                                                                              \
        return ::name((void **)starts, sizes, count, &location, &first, 1, flags, stream);                             \
    }
__HEDDLE_PREFETCH_BATCH(cudaMemPrefetchBatchAsync)
__HEDDLE_PREFETCH_BATCH(cudaMemDiscardAndPrefetchBatchAsync)

/* Device variables */
template <class _T>
__HEDDLE_OVERLOAD cudaLibraryGetGlobal(_T **pointer, size_t *size, cudaLibrary_t library, const char *name) {
    return ::cudaLibraryGetGlobal((void **)pointer, size, library, name);
}
template <class _T>
__HEDDLE_OVERLOAD cudaLibraryGetManaged(_T **pointer, size_t *size, cudaLibrary_t library, const char *name) {
    return ::cudaLibraryGetManaged((void **)pointer, size, library, name);
}
template <class _T>
__HEDDLE_OVERLOAD cudaMemcpyToSymbol(const _T &symbol, const void *from, size_t size, size_t offset = 0,
                                     cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return ::cudaMemcpyToSymbol((const void *)&symbol, from, size, offset, kind);
}

template <class _T>
__HEDDLE_OVERLOAD cudaMemcpyToSymbolAsync(const _T &symbol, const void *from, size_t size, size_t offset = 0,
                                          cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
    return ::cudaMemcpyToSymbolAsync((const void *)&symbol, from, size, offset, kind, stream);
}

template <class _T>
__HEDDLE_OVERLOAD cudaMemcpyFromSymbol(void *to, const _T &symbol, size_t size, size_t offset = 0,
                                       cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return ::cudaMemcpyFromSymbol(to, (const void *)&symbol, size, offset, kind);
}

template <class _T>
__HEDDLE_OVERLOAD cudaMemcpyFromSymbolAsync(void *to, const _T &symbol, size_t size, size_t offset = 0,
                                            cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
    return ::cudaMemcpyFromSymbolAsync(to, (const void *)&symbol, size, offset, kind, stream);
}

template <class _T> __HEDDLE_OVERLOAD cudaGetSymbolAddress(void **pointer, const _T &symbol) {
    return ::cudaGetSymbolAddress(pointer, (const void *)&symbol);
}

template <class _T> __HEDDLE_OVERLOAD cudaGetSymbolSize(size_t *size, const _T &symbol) {
    return ::cudaGetSymbolSize(size, (const void *)&symbol);
}

/* Events and graphs */
__HEDDLE_OVERLOAD cudaEventCreate(cudaEvent_t *event, unsigned flags) {
    return ::cudaEventCreateWithFlags(event, flags);
}

__HEDDLE_OVERLOAD cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, cudaGraphNode_t *, char *,
                                       size_t) {
    return ::cudaGraphInstantiate(executable, graph, 0);
}

__HEDDLE_OVERLOAD cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphNode_t *failed_node,
                                      cudaGraphExecUpdateResult *result) {
    cudaGraphExecUpdateResultInfo info = {};
    cudaError_t error = ::cudaGraphExecUpdate(executable, graph, &info);
    if (failed_node) *failed_node = info.errorNode;
    if (result) *result = info.result;
    return error;
}

/* `head` is the parameters that come before the copy's own, and `names` their names. */
#define __HEDDLE_SYMBOL_NODE(name, head, names)                                                                        \
    template <class _T>                                                                                                \
    __HEDDLE_OVERLOAD name##ToSymbol(__HEDDLE_UNPACK head, const _T &symbol, const void *from, size_t size,            \
                                     size_t offset, cudaMemcpyKind kind) {                                             \
        return ::name##ToSymbol(__HEDDLE_UNPACK names, (const void *)&symbol, from, size, offset, kind);               \
    }                                                                                                                  \
    template <class _T>                                                                                                \
    __HEDDLE_OVERLOAD name##FromSymbol(__HEDDLE_UNPACK head, void *to, const _T &symbol, size_t size, size_t offset,   \
                                       cudaMemcpyKind kind) {                                                          \
        return ::name##FromSymbol(__HEDDLE_UNPACK names, to, (const void *)&symbol, size, offset, kind);               \
    }

/* clang-format off */
__HEDDLE_SYMBOL_NODE(cudaGraphAddMemcpyNode,
                     (cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count),
                     (node, graph, after, count))
__HEDDLE_SYMBOL_NODE(cudaGraphMemcpyNodeSetParams, (cudaGraphNode_t node), (node))
__HEDDLE_SYMBOL_NODE(cudaGraphExecMemcpyNodeSetParams, (cudaGraphExec_t graph, cudaGraphNode_t node), (graph, node))
/* clang-format on */

template <class _T> static void __heddle_delete(void *object) { delete (_T *)object; }

template <class _T>
__HEDDLE_OVERLOAD cudaUserObjectCreate(cudaUserObject_t *handle, _T *object, unsigned references, unsigned flags) {
    return ::cudaUserObjectCreate(handle, object, __heddle_delete<_T>, references, flags);
}

/* Kernels */
template <class _T>
__HEDDLE_OVERLOAD cudaLaunchKernel(_T *kernel, dim3 grid, dim3 block, void **arguments, size_t shared = 0,
                                   cudaStream_t stream = 0) {
    return ::cudaLaunchKernel((const void *)kernel, grid, block, arguments, shared, stream);
}

template <class _T>
__HEDDLE_OVERLOAD cudaLaunchCooperativeKernel(_T *kernel, dim3 grid, dim3 block, void **arguments, size_t shared = 0,
                                              cudaStream_t stream = 0) {
    return ::cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, shared, stream);
}

template <class... _Parameters>
__HEDDLE_OVERLOAD __heddle_launch(const cudaLaunchConfig_t *config, const void *kernel, _Parameters... values) {
    void *arguments[] = {(void *)&values..., nullptr};
    return ::cudaLaunchKernelExC(config, kernel, arguments);
}

template <class... _Parameters, class... _Arguments>
__HEDDLE_OVERLOAD cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(_Parameters...),
                                     _Arguments &&...arguments) {
    return __heddle_launch<_Parameters...>(config, (const void *)kernel, static_cast<_Arguments &&>(arguments)...);
}

template <class... _Arguments>
__HEDDLE_OVERLOAD cudaLaunchKernelEx(const cudaLaunchConfig_t *config, cudaKernel_t kernel, _Arguments &&...arguments) {
    return __heddle_launch(config, (const void *)kernel, static_cast<_Arguments &&>(arguments)...);
}
template <class _T> __HEDDLE_OVERLOAD cudaFuncGetAttributes(cudaFuncAttributes *attributes, _T *kernel) {
    return ::cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class _T> __HEDDLE_OVERLOAD cudaFuncSetAttribute(_T *kernel, cudaFuncAttribute attribute, int value) {
    return ::cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class _T> __HEDDLE_OVERLOAD cudaFuncSetCacheConfig(_T *kernel, cudaFuncCache config) {
    return ::cudaFuncSetCacheConfig((const void *)kernel, config);
}

template <class _T> __HEDDLE_OVERLOAD cudaFuncSetSharedMemConfig(_T *kernel, cudaSharedMemConfig config) {
    return ::cudaFuncSetSharedMemConfig((const void *)kernel, config);
}

template <class _T> __HEDDLE_OVERLOAD cudaFuncGetName(const char **name, _T *kernel) {
    return ::cudaFuncGetName(name, (const void *)kernel);
}

template <class _T> __HEDDLE_OVERLOAD cudaGetKernel(cudaKernel_t *handle, _T *kernel) {
    return ::cudaGetKernel(handle, (const void *)kernel);
}

/* Occupancy */
template <class _T>
__HEDDLE_OVERLOAD cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, _T kernel, int block_size,
                                                                         size_t shared, unsigned flags) {
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel, block_size, shared,
                                                                    flags);
}

template <class _T>
__HEDDLE_OVERLOAD cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, _T kernel, int block_size, size_t shared) {
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, block_size, shared);
}

template <class _T>
__HEDDLE_OVERLOAD cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared, _T kernel, int blocks, int block_size) {
    return ::cudaOccupancyAvailableDynamicSMemPerBlock(shared, (const void *)kernel, blocks, block_size);
}

/* Chooses the largest block size among those that keep the most threads resident. */
template <class _SharedFor, class _T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *grid_size, int *block_size,
                                                                                  _T kernel, _SharedFor shared_for,
                                                                                  int limit = 0, unsigned flags = 0) {
    if (!grid_size || !block_size || !(const void *)kernel) return cudaErrorInvalidValue;
    int device = 0, processors = 0, most_threads = 0;
    cudaFuncAttributes attributes;
    cudaError_t error = cudaGetDevice(&device);
    if (!error) error = cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
    if (!error) error = ::cudaFuncGetAttributes(&attributes, (const void *)kernel);
    if (error) return error;
    if (limit == 0 || limit > attributes.maxThreadsPerBlock) limit = attributes.maxThreadsPerBlock;
    *grid_size = *block_size = 0;
    for (int size = limit; size > 0 && !error; size = (size - 1) / 32 * 32) {
        int blocks = 0;
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, kernel, size, shared_for(size), flags);
        if (blocks * size <= most_threads) continue;
        most_threads = blocks * size;
        *block_size = size;
        *grid_size = blocks * processors;
    }
    return error;
}

template <class _SharedFor, class _T>
__HEDDLE_OVERLOAD cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid_size, int *block_size, _T kernel,
                                                                 _SharedFor shared_for, int limit = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid_size, block_size, kernel, shared_for, limit);
}

template <class _T>
__HEDDLE_OVERLOAD cudaOccupancyMaxPotentialBlockSizeWithFlags(int *grid_size, int *block_size, _T kernel,
                                                              size_t shared = 0, int limit = 0, unsigned flags = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
        grid_size, block_size, kernel, [shared](int) { return shared; }, limit, flags);
}

template <class _T>
__HEDDLE_OVERLOAD cudaOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, _T kernel, size_t shared = 0,
                                                     int limit = 0) {
    return cudaOccupancyMaxPotentialBlockSizeWithFlags(grid_size, block_size, kernel, shared, limit);
}

#ifdef __CUDA__
extern "C" __device__ void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value);

/* Older versions of Thrust and CUB name these in code that they never run. A kernel that can reach one is refused. */
extern "C" __device__ void *cudaGetParameterBuffer(size_t alignment, size_t size);
extern "C" __device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block,
                                                   unsigned shared, cudaStream_t stream);
extern "C" __device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance();
#endif
