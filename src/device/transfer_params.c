/* The runtime counts in an array's elements where one takes part; the driver always counts in bytes. */
#include "device/transfer_params.h"

#include "device/registry.h"

static cudaError_t runtime_side(Call call, const char *name, cudaArray_t array, struct cudaPitchedPtr linear,
                                struct cudaPos position, TransferSide *side) {
    if (!array == !linear.ptr)
        return refuse(call, cudaErrorInvalidValue,
                      "exactly one of `%sArray` and `%sPtr` must be set; start from a zeroed structure", name, name);
    *side = (TransferSide){array ? CU_MEMORYTYPE_ARRAY : 0,
                           address_of(linear.ptr),
                           array,
                           linear.pitch,
                           linear.ysize,
                           position.x,
                           position.y,
                           position.z};
    return cudaSuccess;
}

cudaError_t transfer_from_runtime(Call call, const struct cudaMemcpy3DParms *params, Transfer *transfer) {
    TRY(NEED(call, params));
    *transfer = (Transfer){.dst = {.type = params->dstArray ? CU_MEMORYTYPE_ARRAY : 0, .array = params->dstArray},
                           .src = {.type = params->srcArray ? CU_MEMORYTYPE_ARRAY : 0, .array = params->srcArray},
                           .extent = {params->extent.width, params->extent.height, params->extent.depth},
                           .kind = params->kind,
                           .dimensions = 3,
                           .counts_elements = true};
    if (extent_is_empty(transfer->extent)) return cudaSuccess;
    TRY(runtime_side(call, "dst", params->dstArray, params->dstPtr, params->dstPos, &transfer->dst));
    return runtime_side(call, "src", params->srcArray, params->srcPtr, params->srcPos, &transfer->src);
}

cudaError_t transfer_from_driver(Call call, const CUDA_MEMCPY3D *params, Transfer *transfer) {
    TRY(NEED(call, params));
    *transfer = (Transfer){.dst = DRIVER_SIDE(params, dst),
                           .src = DRIVER_SIDE(params, src),
                           .extent = {params->WidthInBytes, params->Height, params->Depth},
                           .kind = cudaMemcpyDefault,
                           .dimensions = 3};
    transfer->dst.z = params->dstZ;
    transfer->src.z = params->srcZ;
    transfer->dst.rows_per_slice = params->dstHeight;
    transfer->src.rows_per_slice = params->srcHeight;
    return cudaSuccess;
}

/* `with_host` is the direction that the call may name when the other side is host memory. */
static cudaError_t locate(Call call, SymbolCopy copy, enum cudaMemcpyKind with_host, void **start) {
    uint64_t address;
    size_t size;
    *start = NULL;
    if (!copy.count) return cudaSuccess;
    TRY(symbol_resolve(call, copy.symbol, &address, &size));
    if (copy.offset > size || copy.count > size - copy.offset)
        return refuse_as(call, KIND_COPY_OUT_OF_BOUNDS, cudaErrorInvalidValue,
                         "%zu bytes at offset %zu run past the end of the variable, which has %zu", copy.count,
                         copy.offset, size);
    if (copy.kind != with_host && copy.kind != cudaMemcpyDeviceToDevice && copy.kind != cudaMemcpyDefault)
        return refuse(call, cudaErrorInvalidMemcpyDirection, "the kind is %d, but the copy goes %s the device",
                      (int)copy.kind, with_host == cudaMemcpyHostToDevice ? "to" : "from");
    *start = pointer_to(address + copy.offset);
    return cudaSuccess;
}

cudaError_t transfer_to_symbol(Call call, SymbolCopy copy, const void *src, Transfer *transfer) {
    void *dst;
    TRY(locate(call, copy, cudaMemcpyHostToDevice, &dst));
    *transfer = transfer_linear(dst, src, copy.count, copy.kind);
    return cudaSuccess;
}

cudaError_t transfer_from_symbol(Call call, SymbolCopy copy, void *dst, Transfer *transfer) {
    void *src;
    TRY(locate(call, copy, cudaMemcpyDeviceToHost, &src));
    *transfer = transfer_linear(dst, src, copy.count, copy.kind);
    return cudaSuccess;
}

static void *array_of(TransferSide side) { return side.type == CU_MEMORYTYPE_ARRAY ? (void *)side.array : NULL; }

static struct cudaPitchedPtr pitched_of(TransferSide side) {
    if (array_of(side)) return (struct cudaPitchedPtr){0};
    return (struct cudaPitchedPtr){pointer_to(side.address), side.pitch, 0, side.rows_per_slice};
}

struct cudaMemcpy3DParms transfer_to_runtime(const Work *work) {
    unsigned unit;
    Transfer given = transfer_work_params(work, &unit);
    return (struct cudaMemcpy3DParms){
        array_of(given.src),
        {given.src.x / unit, given.src.y, given.src.z},
        pitched_of(given.src),
        array_of(given.dst),
        {given.dst.x / unit, given.dst.y, given.dst.z},
        pitched_of(given.dst),
        {given.extent.width / unit, given.extent.height, given.extent.depth},
        given.kind,
    };
}

#define DRIVER_FIELDS(side, given)                                                                                     \
    .side##XInBytes = (given).x, .side##Y = (given).y, .side##Z = (given).z, .side##MemoryType = (given).type,         \
    .side##Host = (given).type == CU_MEMORYTYPE_HOST ? pointer_to((given).address) : NULL,                             \
    .side##Device = (given).type == CU_MEMORYTYPE_HOST ? 0 : (given).address, .side##Array = array_of(given),          \
    .side##Pitch = (given).pitch, .side##Height = (given).rows_per_slice

CUDA_MEMCPY3D transfer_to_driver(const Work *work) {
    unsigned unit;
    Transfer given = transfer_work_params(work, &unit);
    return (CUDA_MEMCPY3D){DRIVER_FIELDS(src, given.src), DRIVER_FIELDS(dst, given.dst),
                           .WidthInBytes = given.extent.width, .Height = given.extent.height,
                           .Depth = given.extent.depth};
}
