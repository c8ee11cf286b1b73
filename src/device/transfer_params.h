/* Between each API's descriptions of a copy and a Transfer. */
#pragma once

#include "device/transfer.h"

cudaError_t transfer_from_runtime(Call call, const struct cudaMemcpy3DParms *params, Transfer *transfer);
cudaError_t transfer_from_driver(Call call, const CUDA_MEMCPY3D *params, Transfer *transfer);

typedef struct {
    const void *symbol;
    size_t offset, count;
    enum cudaMemcpyKind kind;
} SymbolCopy;

/* The copy between a registered variable and other memory. */
cudaError_t transfer_to_symbol(Call call, SymbolCopy copy, const void *src, Transfer *transfer);
cudaError_t transfer_from_symbol(Call call, SymbolCopy copy, void *dst, Transfer *transfer);

/* What a copy node was given. */
struct cudaMemcpy3DParms transfer_to_runtime(const Work *work);
CUDA_MEMCPY3D transfer_to_driver(const Work *work);

/* One side of any of the driver's structures, without its z. */
#define DRIVER_SIDE(params, side)                                                                                      \
    (TransferSide) {                                                                                                   \
        .type = (params)->side##MemoryType,                                                                            \
        .address = (params)->side##MemoryType == CU_MEMORYTYPE_HOST ? address_of((params)->side##Host)                 \
                                                                    : (params)->side##Device,                          \
        .array = (params)->side##Array, .pitch = (params)->side##Pitch, .x = (params)->side##XInBytes,                 \
        .y = (params)->side##Y                                                                                         \
    }
