/* The oldest copies of arrays, which treat an array as its rows laid end to end. */
#pragma once

#include "device/transfer.h"

/* The transfer is one row, of any width. One that is refused may have done a part, as on a GPU. */
cudaError_t transfer_wrapping(Call call, Transfer transfer, cudaStream_t stream, TransferMode mode);
