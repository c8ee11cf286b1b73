/* Streams and nodes that write words of memory, or wait for them. */
#pragma once

#include "device/stream.h"

#include <cuda.h>

cudaError_t word_operations_submit(Call call, cudaStream_t stream, const CUstreamBatchMemOpParams *operations,
                                   unsigned count, unsigned flags);

cudaError_t word_operations_create(Call call, const CUDA_BATCH_MEM_OP_NODE_PARAMS *params, Work **work);
/* `paramArray` points into the item. */
CUDA_BATCH_MEM_OP_NODE_PARAMS word_operations_params(const Work *work);
