/* Settles the commonest accesses eight lanes at a time, with AVX-512: those of words or double words that have one cell
 * each, where the values are defined and no cell is suspect.
 *
 * It leaves cells and tags as check/kernel/race.c and check/kernel/uninitialized.c would. It finds no mistakes: at the
 * first doubt it stops, and they take over. */
#include "check/kernel/checks.h"
#include "check/launch/cells.h"
#include "check/state/tags.h"

#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f,avx512vl,avx512dq,avx512cd,bmi,bmi2")))
#define AVX512_INLINE AVX512 ALWAYS_INLINE

enum { GROUP_LANES = 8, GROUPS = WARP_LANES / GROUP_LANES, PREFETCH_LANES = 128 };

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

/* What the groups of a request need. It is a local copy, since any store to a cell might otherwise have changed it. */
typedef struct {
    View view;
    Cell *writes, *reads; /* the latter is NULL until the launch has read the target */
    char *bytes;
    uint8_t *tags; /* NULL if all is defined */
    uint64_t start, size;
    bool is_shared, is_strong;
    Words live_start, live_range, recent_time; /* in a cell's own bits */
} Scene;

AVX512_INLINE Words all(uint64_t value) { return (Words){0} + value; }
AVX512_INLINE __mmask8 below(Words a, Words b) { return _mm512_cmplt_epu64_mask((__m512i)a, (__m512i)b); }
AVX512_INLINE __mmask8 equal(Words a, Words b) { return _mm512_cmpeq_epu64_mask((__m512i)a, (__m512i)b); }
AVX512_INLINE __mmask8 unequal_among(__mmask8 lanes, Words a, Words b) {
    return _mm512_mask_cmpneq_epu64_mask(lanes, (__m512i)a, (__m512i)b);
}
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
AVX512_INLINE bool locate(Group *group, const Scene *scene, const uint64_t *warp_addresses, unsigned size) {
    const Words counting = {0, 1, 2, 3, 4, 5, 6, 7};
    const uint64_t *addresses = warp_addresses + group->first_lane;
    unsigned first = first_lane(group->lanes);
    uint64_t offset = addresses[first] - scene->start, last = 31U - (unsigned)__builtin_clz(group->lanes);
    Words given = (Words)_mm512_loadu_si512(addresses);
    group->mine = (counting << SERIAL_SHIFT) + (scene->view.stamp + ((Cell)group->first_lane << SERIAL_SHIFT));
    group->dense = !unequal_among(group->lanes, given, counting * size + (addresses[first] - first * size));
    if (LIKELY(group->dense)) {
        group->base = (int64_t)(offset / size) - first;
        return offset % size == 0 && offset / size + (last - first) < scene->size / size;
    }
    Words offsets = given - scene->start;
    group->indices = offsets / size;
    if (group->lanes & (~below(group->indices, all(scene->size / size)) | nonzero(offsets % size))) return false;
    group->repeats = nonzero((Words)_mm512_conflict_epi64((__m512i)group->indices) & group->lanes);
    return true;
}

/* A quick test that clears most cells: those of an earlier launch or block, those of shared memory from before the
 * last barrier, and the lane's own. Returns the others. */
AVX512_INLINE __mmask8 recent(const Group *group, const Scene *scene, Words cells, Cell crowd_bits) {
    const Cell time_bits = (Cell)LAST_TIME << TIME_SHIFT, serial_bits = UINT64_MAX << SERIAL_SHIFT;
    __mmask8 lanes =
        _mm512_mask_cmplt_epu64_mask(group->lanes, (__m512i)(cells - scene->live_start), (__m512i)scene->live_range);
    lanes = _mm512_mask_cmpge_epu64_mask(lanes, (__m512i)(cells & time_bits), (__m512i)scene->recent_time);
    return unequal_among(lanes, cells & (serial_bits | crowd_bits), group->mine & serial_bits);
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

/* The opposite of is_settled in check/kernel/race.c. */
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

AVX512_INLINE bool is_defined(const Group *group, const Scene *scene, unsigned size) {
    return !scene->tags || !unequal_among(group->lanes, load(group, scene->tags, size), defined_tags(size));
}

/* `left` is what the lanes would leave if no one else had read their cells. */
AVX512_INLINE Words join_crowds(const Group *group, const View *view, Words reads, Words left) {
    Distance distance = distance_of(group, view, reads);
    Words crowds = choose(distance.in_warp, all(CROWD_IN_WARP),
                          choose(distance.in_block, all(CROWD_IN_BLOCK), all(CROWD_IN_GRID)));
    return choose(unsettled(group, view, reads, reads & MARK_MASK),
                  (reads & ~(Cell)MARK_MASK) | larger(crowds, reads & MARK_MASK), left);
}

AVX512_INLINE bool try_read(const Group *group, const Scene *scene, unsigned size) {
    if (!is_defined(group, scene, size)) return false;
    Words writes = load(group, scene->writes, sizeof(Cell));
    if (recent(group, scene, writes, 0) && any_suspect(group, &scene->view, writes, all(ALONE))) return false;
    if (scene->is_strong) return true;

    Words reads = load(group, scene->reads, sizeof(Cell));
    Words left = choose(group->repeats, group->mine | CROWD_IN_WARP, group->mine);
    if (recent(group, scene, reads, MARK_MASK)) left = join_crowds(group, &scene->view, reads, left);
    store(group, scene->reads, sizeof(Cell), left);
    return true;
}

/* Bytes in the gaps between shared arrays are undefined until the first overrun. */
AVX512_INLINE bool try_to_define(const Group *group, const Scene *scene, const Request *request, unsigned size) {
    const uint8_t *gaps = scene->is_shared ? request->block->launch->shared_gaps : NULL;
    if (request->probe.access == ACCESS_ATOMIC || (gaps && nonzero(load(group, gaps, size)))) return false;
    store(group, scene->tags, size, defined_tags(size));
    request->block->shared_grew |= scene->is_shared;
    return true;
}

/* Returns whether memory held those very values. */
AVX512_INLINE bool store_values(const Group *group, const Scene *scene, const uint8_t *data, unsigned size) {
    Words values = load_dense(group->lanes, (const char *)data + group->first_lane * size, size);
    bool same = !nonzero(values ^ load(group, scene->bytes, size));
    store(group, scene->bytes, size, values);
    atomic_thread_fence(memory_order_release);
    return same;
}

AVX512_INLINE bool try_write(const Group *group, const Scene *scene, const Request *request, unsigned size) {
    const View *view = &scene->view;
    if (!scene->is_strong && group->repeats & group->lanes) return false;
    Words writes = load(group, scene->writes, sizeof(Cell));
    __mmask8 kept = 0; /* as in check/kernel/race.c */
    if (recent(group, scene, writes, 0)) {
        if (any_suspect(group, view, writes, all(ALONE))) return false;
        Distance distance = distance_of(group, view, writes);
        kept = distance.live & (__mmask8)~distance.in_block;
    }
    if (scene->reads) {
        Words reads = load(group, scene->reads, sizeof(Cell));
        if (recent(group, scene, reads, MARK_MASK) && any_suspect(group, view, reads, reads & MARK_MASK)) return false;
    }
    bool defined = is_defined(group, scene, size);
    if (!defined && !try_to_define(group, scene, request, size)) return false;

    bool same = request->data && !scene->is_strong && store_values(group, scene, request->data, size);
    store(group, scene->writes, sizeof(Cell), choose(kept, writes, group->mine | (same && defined ? SILENT : 0)));
    return true;
}

/* Later warps, or the next block of a row, will want these. */
AVX512_INLINE void prefetch(const Scene *scene, int64_t index, unsigned size) {
    __builtin_prefetch(scene->writes + index);
    if (scene->reads) __builtin_prefetch(scene->reads + index);
    __builtin_prefetch(scene->bytes + index * size);
}

AVX512_INLINE Scene scene_of(const Request *request, bool reads) {
    View view = reads ? view_for_reading(request) : view_for_writing(request);
    const Target *target = request->target;
    return (Scene){view,
                   target->writes,
                   reads || target->was_read ? target->reads : NULL,
                   target->bytes,
                   target_is_defined(target) ? NULL : target->tags,
                   target->start,
                   target->size,
                   .is_shared = !target->record,
                   .is_strong = strength_of(view.stamp) == STRENGTH_STRONG,
                   .live_start = all(view.live_start << SERIAL_SHIFT),
                   .live_range = all(view.live_count << SERIAL_SHIFT),
                   .recent_time = all(target->record ? 0 : view.barrier << TIME_SHIFT)};
}

#define FOR_EACH_GROUP(i) _Pragma("GCC unroll 4") for (unsigned i = 0; i < GROUPS; i++)

/* False unless each group's lanes use neighbouring elements of the target, above those of the group before. */
AVX512_INLINE bool locate_dense(Group groups[static GROUPS], const Scene *scene, const uint64_t *addresses,
                                LaneMask mask, unsigned size) {
    const Words counting = {0, 1, 2, 3, 4, 5, 6, 7};
    __mmask8 apart = 0;
    bool is_outside = false, overlaps = false;
    uint64_t end = 0;
    FOR_EACH_GROUP(i) {
        unsigned first = i * GROUP_LANES;
        __mmask8 lanes = (__mmask8)(mask >> first);
        unsigned lead = lanes ? first_lane(lanes) : 0;
        uint64_t address = lanes ? addresses[first + lead] - lead * size : scene->start,
                 offset = address - scene->start;
        is_outside |= (offset % size != 0) | (offset > scene->size - GROUP_LANES * size);
        overlaps |= (lanes != 0) & (offset < end);
        end = lanes ? offset + GROUP_LANES * size : end;
        apart |= unequal_among(lanes, (Words)_mm512_loadu_si512(addresses + first), counting * size + address);
        groups[i] = (Group){first, lanes, .dense = true, .base = (int64_t)(offset / size),
                            .mine = ((counting + first) << SERIAL_SHIFT) + scene->view.stamp};
    }
    return !is_outside && !overlaps && !apart && scene->size >= GROUP_LANES * size;
}

/* The commonest case of all, with one decision for the whole warp: defined bytes whose cells are not recent. */
AVX512_INLINE bool try_dense_warp(const Scene *scene, const Request *request, LaneMask mask, unsigned size,
                                  bool reads) {
    Group groups[GROUPS];
    if (scene->is_strong || !locate_dense(groups, scene, request->addresses, mask, size)) return false;
    __mmask8 doubts = 0;
    FOR_EACH_GROUP(i) doubts |= recent(&groups[i], scene, load(&groups[i], scene->writes, sizeof(Cell)), 0);
    if (scene->reads)
        FOR_EACH_GROUP(i) doubts |= recent(&groups[i], scene, load(&groups[i], scene->reads, sizeof(Cell)), MARK_MASK);
    if (scene->tags)
        FOR_EACH_GROUP(i)
            doubts |= unequal_among(groups[i].lanes, load(&groups[i], scene->tags, size), defined_tags(size));
    if (doubts || (!reads && !request->data)) return false;

    FOR_EACH_GROUP(i) {
        if (!scene->is_shared) prefetch(scene, groups[i].base + PREFETCH_LANES, size);
        bool same = !reads && store_values(&groups[i], scene, request->data, size);
        store(&groups[i], reads ? scene->reads : scene->writes, sizeof(Cell), groups[i].mine | (same ? SILENT : 0));
    }
    return true;
}

AVX512_INLINE LaneMask try_groups(const Request *request, LaneMask mask, unsigned size, bool reads) {
    const Scene scene = scene_of(request, reads);
    if (try_dense_warp(&scene, request, mask, size, reads)) return 0;
    const uint64_t *addresses = request->addresses;
    for (unsigned first = 0; first < WARP_LANES; first += GROUP_LANES) {
        Group group = {first, .lanes = (__mmask8)(mask >> first)};
        if (!group.lanes) continue;
        bool is_done = locate(&group, &scene, addresses, size);
        if (is_done && group.dense && !scene.is_shared) prefetch(&scene, group.base + PREFETCH_LANES, size);
        is_done = is_done && (reads ? try_read(&group, &scene, size) : try_write(&group, &scene, request, size));
        if (!is_done) return mask >> first << first;
    }
    return 0;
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
