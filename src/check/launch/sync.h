/* Which accesses of a launch precede which, as barriers, warp-wide calls, fences and flags have arranged it. */
#pragma once

#include "check/launch/launch.h"

enum { TIME_BITS = 15, LAST_TIME = (1 << TIME_BITS) - 1 };

void sync_begin_block(BlockState *block);
/* `arrived` is NULL if the barrier is the whole block's. */
void sync_barrier(BlockState *block, const LaneMask *arrived);
/* A warp makes a strong write to global memory. */
void sync_publish(BlockState *block, unsigned warp);
void sync_end(Launch *launch);

/* The time to give an access that is made now. */
static inline uint32_t sync_stamp(BlockState *block) {
    block->accessed = true;
    return MIN(block->now, LAST_TIME);
}

/* Whether what the thread with this serial did at `time` precedes what `thread` of this block does now. A
 * strong access is taken for a signal, which needs no release. */
bool sync_precedes(const BlockState *block, unsigned thread, uint64_t serial, uint32_t time, Strength strength,
                   bool is_read);
