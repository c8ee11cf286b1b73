/* Settles the commonest accesses eight lanes at a time, with AVX-512: those of words or double words that have one cell
 * each, where the values are defined and no cell is suspect.
 *
 * It leaves cells and tags as check/race.c and check/uninitialized.c would. It finds no mistakes: at the first doubt it
 * stops, and they take over. */
#include "check/cells.h"
#include "check/kernel_checks.h"
#include "check/uninitialized.h"

#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f,avx512vl,avx512dq,avx512cd,bmi,bmi2")))
#define AVX512_INLINE AVX512 ALWAYS_INLINE

enum { GROUP_LANES = 8, PREFETCH_LANES = 128 };

/* One for each lane of a group. */
typedef uint64_t Words __attribute__((vector_size(GROUP_LANES * sizeof(uint64_t))));

typedef struct {
    unsigned first_lane;
    __mmask8 lanes;
    __mmask8 repeats; /* have the address of an earlier lane */
    Words indices;    /* of the elements, and so of their cells */
    bool dense;       /* they count up from `base` */
    int64_t base;
    Words mine; /* the cells that the lanes would leave */
} Group;

AVX512_INLINE Words all(uint64_t value) { return (Words){0} + value; }
AVX512_INLINE __mmask8 below(Words a, Words b) { return _mm512_cmplt_epu64_mask((__m512i)a, (__m512i)b); }
AVX512_INLINE __mmask8 equal(Words a, Words b) { return _mm512_cmpeq_epu64_mask((__m512i)a, (__m512i)b); }
AVX512_INLINE __mmask8 nonzero(Words a) { return _mm512_test_epi64_mask((__m512i)a, (__m512i)a); }
AVX512_INLINE Words larger(Words a, Words b) { return (Words)_mm512_max_epu64((__m512i)a, (__m512i)b); }

AVX512_INLINE Words choose(__mmask8 lanes, Words if_set, Words if_clear) {
    return (Words)_mm512_mask_blend_epi64(lanes, (__m512i)if_clear, (__m512i)if_set);
}

AVX512_INLINE Words load_dense(__mmask8 lanes, const char *first, unsigned size) {
    return (Words)(size == sizeof(uint64_t) ? _mm512_maskz_loadu_epi64(lanes, first)
                                            : _mm512_cvtepu32_epi64(_mm256_maskz_loadu_epi32(lanes, first)));
}

/* Idle lanes get zero. */
AVX512_INLINE Words load(const Group *group, const void *array, unsigned size) {
    if (group->dense) return load_dense(group->lanes, (const char *)array + group->base * size, size);
    __m512i indices = (__m512i)group->indices;
    if (size == sizeof(uint64_t))
        return (Words)_mm512_mask_i64gather_epi64(_mm512_setzero_si512(), group->lanes, indices, array, 8);
    return (Words)_mm512_cvtepu32_epi64(
        _mm512_mask_i64gather_epi32(_mm256_setzero_si256(), group->lanes, indices, array, 4));
}

AVX512_INLINE void store(const Group *group, void *array, unsigned size, Words values) {
    __m512i indices = (__m512i)group->indices, wide = (__m512i)values;
    if (group->dense && size == sizeof(uint64_t))
        _mm512_mask_storeu_epi64((uint64_t *)array + group->base, group->lanes, wide);
    else if (group->dense)
        _mm256_mask_storeu_epi32((uint32_t *)array + group->base, group->lanes, _mm512_cvtepi64_epi32(wide));
    else if (size == sizeof(uint64_t))
        _mm512_mask_i64scatter_epi64(array, group->lanes, indices, wide, 8);
    else
        _mm512_mask_i64scatter_epi32(array, group->lanes, indices, _mm512_cvtepi64_epi32(wide), 4);
}

/* False if some lane is outside the target, or misaligned. */
AVX512_INLINE bool locate(Group *group, const Request *request, const View *view, unsigned size) {
    const Words counting = {0, 1, 2, 3, 4, 5, 6, 7};
    const uint64_t *addresses = request->addresses + group->first_lane;
    const Target *target = request->target;
    Words offsets = (Words)_mm512_loadu_si512(addresses) - target->start;
    group->indices = offsets / size;
    if (group->lanes & (~below(group->indices, all(target->size / size)) | nonzero(offsets % size))) return false;

    unsigned first = first_lane(group->lanes);
    group->base = (int64_t)((addresses[first] - target->start) / size) - first;
    group->dense = !(group->lanes & ~equal(group->indices, counting + (uint64_t)group->base));
    if (!group->dense) group->repeats = nonzero((Words)_mm512_conflict_epi64((__m512i)group->indices) & group->lanes);
    group->mine = ((counting + group->first_lane) << SERIAL_SHIFT) + view->stamp;
    return true;
}

/* Where the threads that left some cells stand, seen from the group. */
typedef struct {
    __mmask8 live, in_block, in_warp, own;
} Distance;

AVX512_INLINE Distance distance_of(const Group *group, const View *view, Words cells) {
    Words serials = cells >> SERIAL_SHIFT;
    return (Distance){below(serials - view->live_start, all(view->live_count)),
                      below(serials - view->block_start, all(view->block_count)),
                      below(serials - view->warp_start, all(WARP_LANES)), equal(serials, group->mine >> SERIAL_SHIFT)};
}

/* The opposite of is_settled in check/race.c. */
AVX512_INLINE __mmask8 unsettled(const Group *group, const View *view, Words cells, Words crowds) {
    Distance distance = distance_of(group, view, cells);
    Words times = cells >> TIME_SHIFT & LAST_TIME;
    __mmask8 own = distance.own & equal(crowds, all(ALONE));
    __mmask8 by_warp = distance.in_warp & below(times, all(view->warp_synced)) & below(crowds, all(CROWD_IN_BLOCK));
    __mmask8 by_block = distance.in_block & below(times, all(view->barrier)) & below(crowds, all(CROWD_IN_GRID));
    return group->lanes & distance.live & (__mmask8) ~(own | by_warp | by_block);
}

AVX512_INLINE bool any_suspect(const Group *group, const View *view, Words cells, Words crowds) {
    Words strengths = (cells >> STRENGTH_SHIFT & STRENGTH_MASK) + strength_of(view->stamp);
    return unsettled(group, view, cells, crowds) & below(strengths, all(STRENGTH_STRONG + 1));
}

AVX512_INLINE Words defined_tags(unsigned size) {
    return all((UINT64_MAX >> (64 - 8 * size)) / UINT8_MAX * stored_tag(TAG_DEFINED));
}

AVX512_INLINE bool is_defined(const Group *group, const Target *target, unsigned size) {
    return target_is_defined(target) || !(group->lanes & ~equal(load(group, target->tags, size), defined_tags(size)));
}

AVX512_INLINE bool try_read(const Group *group, const Target *target, const View *view, unsigned size) {
    if (!is_defined(group, target, size)) return false;
    if (any_suspect(group, view, load(group, target->writes, sizeof(Cell)), all(ALONE))) return false;
    if (strength_of(view->stamp) == STRENGTH_STRONG) return true;

    Words reads = load(group, target->reads, sizeof(Cell));
    Words left = choose(group->repeats, group->mine | CROWD_IN_WARP, group->mine);
    __mmask8 crowded = unsettled(group, view, reads, reads & MARK_MASK);
    if (crowded) {
        Distance distance = distance_of(group, view, reads);
        Words crowds = choose(distance.in_warp, all(CROWD_IN_WARP),
                              choose(distance.in_block, all(CROWD_IN_BLOCK), all(CROWD_IN_GRID)));
        left = choose(crowded, (reads & ~(Cell)MARK_MASK) | larger(crowds, reads & MARK_MASK), left);
    }
    store(group, target->reads, sizeof(Cell), left);
    return true;
}

/* Bytes in the gaps between shared arrays are undefined until the first overrun. */
AVX512_INLINE bool try_to_define(const Group *group, const Request *request, unsigned size) {
    const Target *target = request->target;
    const uint8_t *gaps = target->record ? NULL : request->block->launch->shared_gaps;
    if (request->probe.access == ACCESS_ATOMIC || (gaps && nonzero(load(group, gaps, size)))) return false;
    store(group, target->tags, size, defined_tags(size));
    request->block->shared_grew |= !target->record;
    return true;
}

/* Returns whether memory held those very values. */
AVX512_INLINE bool store_values(const Group *group, const Request *request, unsigned size) {
    Words values = load_dense(group->lanes, (const char *)request->data + group->first_lane * size, size);
    bool same = !nonzero(values ^ load(group, request->target->bytes, size));
    if (!same) store(group, request->target->bytes, size, values);
    atomic_thread_fence(memory_order_release);
    return same;
}

AVX512_INLINE bool try_write(const Group *group, const Request *request, const View *view, unsigned size) {
    const Target *target = request->target;
    bool is_strong = strength_of(view->stamp) == STRENGTH_STRONG;
    if (!is_strong && group->repeats & group->lanes) return false;
    Words writes = load(group, target->writes, sizeof(Cell));
    if (any_suspect(group, view, writes, all(ALONE))) return false;
    if (target->was_read) {
        Words reads = load(group, target->reads, sizeof(Cell));
        if (any_suspect(group, view, reads, reads & MARK_MASK)) return false;
    }
    bool defined = is_defined(group, target, size);
    if (!defined && !try_to_define(group, request, size)) return false;

    bool same = request->data && !is_strong && store_values(group, request, size);
    Distance distance = distance_of(group, view, writes);
    store(group, target->writes, sizeof(Cell),
          choose(distance.live & (__mmask8)~distance.in_block, writes, group->mine | (same && defined ? SILENT : 0)));
    return true;
}

/* Later warps, or the next block of a row, will want these. */
AVX512_INLINE void prefetch(const Target *target, int64_t index, unsigned size) {
    __builtin_prefetch(target->writes + index);
    if (target->was_read) __builtin_prefetch(target->reads + index);
    __builtin_prefetch(target->bytes + index * size);
}

AVX512_INLINE LaneMask try_groups(const Request *request, LaneMask mask, unsigned size, bool reads) {
    View view = reads ? view_for_reading(request) : view_for_writing(request);
    for (; mask; mask &= ~(LaneMask)UINT8_MAX << (first_lane(mask) & -(unsigned)GROUP_LANES)) {
        Group group = {.first_lane = first_lane(mask) & -(unsigned)GROUP_LANES};
        group.lanes = (__mmask8)(mask >> group.first_lane);
        if (!locate(&group, request, &view, size)) break;
        if (group.dense && request->target->record) prefetch(request->target, group.base + PREFETCH_LANES, size);
        if (!(reads ? try_read(&group, request->target, &view, size) : try_write(&group, request, &view, size))) break;
    }
    return mask;
}

/* Makes a copy of the loop for each size and direction. */
AVX512 static LaneMask try_lanes(const Request *request, LaneMask mask) {
    bool reads = request->probe.access == ACCESS_READ;
    if (request->probe.size == sizeof(uint32_t))
        return reads ? try_groups(request, mask, sizeof(uint32_t), true)
                     : try_groups(request, mask, sizeof(uint32_t), false);
    return reads ? try_groups(request, mask, sizeof(uint64_t), true)
                 : try_groups(request, mask, sizeof(uint64_t), false);
}

LaneMask shortcut_access(const Request *request, LaneMask mask) {
    unsigned size = request->probe.size;
    bool fits = (size == sizeof(uint32_t) || size == sizeof(uint64_t)) && size == 1U << request->target->shift;
    return fits && request->block->launch->has_shortcut ? try_lanes(request, mask) : mask;
}
