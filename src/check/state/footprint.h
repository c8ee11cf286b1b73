/* Sets of bytes within one allocation. */
#pragma once

#include "base/vec.h"
#include "strided/copy.h"

#include <stdatomic.h>

typedef struct {
    uint64_t start, end;
} Interval;

/* Sorted, apart and on the heap. Very ragged sets are cut short, which can only hide a finding. */
typedef VEC(Interval) Footprint;

Footprint footprint_of_rows(uint64_t offset, const Layout *layout, Extent extent);
Footprint footprint_clone(Footprint footprint);
/* The first byte that is in both. */
bool footprints_meet(Footprint a, Footprint b, uint64_t *offset);
bool footprint_holds(Footprint footprint, uint64_t offset);

/* Where the copy puts the byte at that address, and the rest of its row. All zero if it does not read it. */
Interval copy_destination_of(const Copy *copy, uint64_t address);

/* A set that many threads may add to at once. */
typedef struct {
    _Atomic uint64_t *words;
    uint64_t size;
    _Atomic uint64_t low, high; /* all members lie between these */
} ByteSet;

ByteSet *byte_set_new(uint64_t size);
void byte_set_add(ByteSet *set, uint64_t offset, uint64_t size);
/* The first run of members that starts at or after `from`; empty if there is none. */
Interval byte_set_next(const ByteSet *set, uint64_t from);
/* The first byte from `from` on that is not a member. */
uint64_t byte_set_next_gap(const ByteSet *set, uint64_t from);
Footprint byte_set_footprint(const ByteSet *set);
void byte_set_free(ByteSet *set);
