/* Intervals for what is finished, and a bitmap for what a running kernel is still adding to. */
#include "check/state/footprint.h"

#include "check/state/shadow.h"

#include <stdlib.h>

enum { MAX_INTERVALS = 1 << 14, WORD_BITS = 64, HULL_STEP = 64 << 10 };

Footprint footprint_of_rows(uint64_t offset, const Layout *layout, Extent extent) {
    Copy simple = copy_simplify(&(Copy){*layout, *layout, extent});
    Footprint footprint = {0};
    simple.dst.address = offset;
    for (size_t row = 0; row < MIN(extent_rows(simple.extent), MAX_INTERVALS); row++) {
        uint64_t start = layout_row(&simple.dst, simple.extent, row);
        VEC_PUSH(NULL, footprint, {start, start + simple.extent.width});
    }
    return footprint;
}

Footprint footprint_clone(Footprint footprint) {
    Footprint clone = {0};
    VEC_FOR_EACH(interval, footprint) VEC_PUSH(NULL, clone, *interval);
    return clone;
}

bool footprints_meet(Footprint a, Footprint b, uint64_t *offset) {
    for (size_t i = 0, j = 0; i < a.count && j < b.count;) {
        *offset = MAX(a.items[i].start, b.items[j].start);
        if (*offset < MIN(a.items[i].end, b.items[j].end)) return true;
        if (a.items[i].end <= b.items[j].end)
            i++;
        else
            j++;
    }
    return false;
}

bool footprint_holds(Footprint footprint, uint64_t offset) {
    return footprints_meet(footprint, (Footprint){&(Interval){offset, offset + 1}, 1, 1}, &offset);
}

Interval copy_destination_of(const Copy *copy, uint64_t address) {
    Extent extent = copy->extent;
    uint64_t x = address - copy->src.address, z = extent.depth > 1 ? x / copy->src.slice_pitch : 0;
    x -= z * copy->src.slice_pitch;
    uint64_t y = extent.height > 1 ? x / copy->src.pitch : 0;
    x -= y * copy->src.pitch;
    if (x >= extent.width || y >= extent.height || z >= extent.depth) return (Interval){0};
    uint64_t row = layout_row(&copy->dst, extent, z * extent.height + y);
    return (Interval){row + x, row + extent.width};
}

static size_t bitmap_size(uint64_t size) { return divide_up(size, WORD_BITS) * sizeof(uint64_t); }

ByteSet *byte_set_new(uint64_t size) {
    ByteSet *set = must_alloc(sizeof *set);
    *set = (ByteSet){.words = shadow_alloc(bitmap_size(size), false), .size = size, .low = size};
    return set;
}

/* The bounds move in large steps, so that threads seldom write them. */
static void widen(ByteSet *set, uint64_t start, uint64_t end) {
    uint64_t low = set->low, high = set->high;
    while (start < low && !atomic_compare_exchange_weak(&set->low, &low, start - start % HULL_STEP)) continue;
    while (end > high && !atomic_compare_exchange_weak(&set->high, &high, MIN(align_up(end, HULL_STEP), set->size)))
        continue;
}

void byte_set_add(ByteSet *set, uint64_t offset, uint64_t size) {
    uint64_t end = offset + size;
    widen(set, offset, end);
    while (offset < end) {
        uint64_t bit = offset % WORD_BITS, count = MIN(WORD_BITS - bit, end - offset);
        uint64_t bits = UINT64_MAX >> (WORD_BITS - count) << bit;
        _Atomic uint64_t *word = &set->words[offset / WORD_BITS];
        if (count == WORD_BITS)
            atomic_store_explicit(word, bits, memory_order_relaxed);
        else if (~*word & bits)
            atomic_fetch_or_explicit(word, bits, memory_order_relaxed);
        offset += count;
    }
}

/* The first byte from `offset` on that is a member, or is not. */
static uint64_t seek(const ByteSet *set, uint64_t offset, bool member) {
    uint64_t high = set->high;
    for (; offset < high; offset += WORD_BITS - offset % WORD_BITS) {
        uint64_t word = set->words[offset / WORD_BITS], bits = (member ? word : ~word) >> offset % WORD_BITS;
        if (bits) return MIN(offset + (uint64_t)__builtin_ctzll(bits), high);
    }
    return high;
}

uint64_t byte_set_next_gap(const ByteSet *set, uint64_t from) { return seek(set, from, false); }

Interval byte_set_next(const ByteSet *set, uint64_t from) {
    uint64_t low = set->low, start = seek(set, MAX(from, low), true);
    return (Interval){start, byte_set_next_gap(set, start)};
}

Footprint byte_set_footprint(const ByteSet *set) {
    Footprint footprint = {0};
    for (Interval run = byte_set_next(set, 0); run.start < run.end && footprint.count < MAX_INTERVALS;
         run = byte_set_next(set, run.end))
        VEC_PUSH(NULL, footprint, run);
    return footprint;
}

void byte_set_free(ByteSet *set) {
    if (set) shadow_free((void *)set->words, bitmap_size(set->size));
    free(set);
}
