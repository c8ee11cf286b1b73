/* Memory that is allocated and freed in stream order. */
#pragma once

#include "device/memory_pool.h"
#include "device/stream.h"
#include "memory/memory.h"

/* From the current pool of the stream's device if `pool` is NULL. */
cudaError_t ordered_allocate(Call call, MemoryPool *pool, size_t size, cudaStream_t stream, void **pointer);
cudaError_t ordered_free(Call call, void *pointer, cudaStream_t stream);
/* For cudaFree, which does not wait for such memory. It stays usable by the work submitted so far. */
cudaError_t ordered_free_now(Call call, const Allocation *allocation);
/* What the Allocation.record of memory from a pool starts with. */
typedef struct {
    atomic_bool given_up;
} OrderedRecord;

/* Makes a wanted allocation one of the pool's. ordered_abandon undoes that if it cannot be placed. */
cudaError_t ordered_enrol(Call call, MemoryPool *pool, Allocation *wanted);
void ordered_abandon(const Allocation *wanted);
