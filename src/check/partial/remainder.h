/* The remainder of equal strips or of a grid with too few blocks, which a correct program may leave to the host. */
#pragma once

#include "check/partial/miss.h"

/* Registered memory outlasts its record. */
static inline bool ends_with_record(const Record *record) {
    return record && record->allocation.kind != MEMORY_REGISTERED;
}

/* These are for a miss that is a remainder. A record is NULL for ordinary host memory. */

/* A copy to the host is about to run. */
void remainder_downloaded(const Miss *miss, const Allocation *allocation, const CallStack *stack, const Copy *copy,
                          const Record *dst);
/* The host has had the allocation itself for its result. */
void remainder_left_in_place(const Miss *miss, const Record *record);

/* The host's memory in this range ends. Reports the remainders in it that the host has not touched. */
void remainder_conclude(uint64_t start, uint64_t size);
