/* Fills of every shape. */
#pragma once

#include "device/transfer.h"

/* The width counts elements. */
cudaError_t fill_2d(Call call, const struct cudaMemsetParams *params, cudaStream_t stream, TransferMode mode);
cudaError_t fill_3d(Call call, struct cudaPitchedPtr dst, int value, struct cudaExtent extent, cudaStream_t stream,
                    TransferMode mode);

cudaError_t fill_work_create(Call call, const struct cudaMemsetParams *params, Work **work);
struct cudaMemsetParams fill_work_params(const Work *work);
