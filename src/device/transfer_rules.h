/* Which copies CUDA accepts. */
#pragma once

#include "device/transfer.h"
#include "memory/watcher.h"

typedef enum { PLACE_PAGEABLE, PLACE_PINNED, PLACE_MANAGED, PLACE_DEVICE } MemoryPlace;

typedef struct {
    Transfer transfer; /* in bytes, with each side's type filled in */
    CopyRequest request;
    MemoryPlace dst, src;
    unsigned array_element_size; /* 1 if no array takes part */
    const void *owners[2];       /* the contexts of the destination and the source, where they have one */
    bool synchronous;            /* one of its allocations is */
} ValidTransfer;

/* An empty transfer is valid whatever else it says. */
cudaError_t transfer_validate(Call call, const Transfer *transfer, TransferMode mode, ValidTransfer *valid);

/* Finds the allocation that a copy or fill of this mode may name at an address. */
bool allocation_for_transfer(uint64_t address, TransferMode mode, Allocation *found);

/* Turns a side's address into that of its bytes. False, with a finding, if its allocation has since been freed. */
bool layout_resolve(Call call, Layout *layout, Extent extent);
