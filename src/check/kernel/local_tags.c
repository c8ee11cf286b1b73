/* A byte has one word for the whole warp, with a bit for each lane in which it is undefined. Only then does its tag
 * matter. */
#include "check/kernel/local_tags.h"

#include "check/kernel/uninitialized.h"

#include <stdlib.h>

enum { MAX_LOCAL_SIZE = 4 << 20 };

static LocalTags *tags_of_warp(const Warp *warp) {
    return &((BlockState *)warp_block_state(warp))->local[warp_index(warp)];
}

/* False if the end is too far out to be valid. */
static bool make_room(LocalTags *local, uint64_t end) {
    if (end <= local->size) return true;
    if (end > MAX_LOCAL_SIZE) return false;
    size_t grown = MAX(end, 2 * local->size);
    local->tags = must_realloc(local->tags, grown * WARP_LANES);
    local->undefined = must_realloc(local->undefined, grown * sizeof(LaneMask));
    memset(local->undefined + local->size, 0, (grown - local->size) * sizeof(LaneMask));
    local->size = grown;
    return true;
}

/* The lanes of the mask that have the same offset as its first. */
ALWAYS_INLINE LaneMask lanes_like_first(const uint32_t *offsets, LaneMask mask) {
    uint32_t first = offsets[first_lane(mask)];
    LaneMask same = 0;
    for (unsigned lane = 0; lane < WARP_LANES; lane++) same |= 1U << lane & -(LaneMask)(offsets[lane] == first);
    return same & mask;
}

/* A store defines the bytes. Returns whether they are defined afterwards. */
ALWAYS_INLINE bool try_bytes(const LocalTags *local, LaneMask lanes, uint64_t offset, unsigned size, bool stores) {
    if (offset + size > local->size) return false;
    LaneMask *undefined = local->undefined + offset, any = 0;
    for (unsigned i = 0; i < size; i++) {
        if (stores) undefined[i] &= ~lanes;
        any |= undefined[i];
    }
    return !(any & lanes);
}

ALWAYS_INLINE bool try_lanes(const LocalTags *local, LaneMask mask, const uint32_t *offsets, unsigned size,
                             bool stores) {
    LaneMask together = lanes_like_first(offsets, mask);
    bool defined = try_bytes(local, together, offsets[first_lane(mask)], size, stores);
    FOR_EACH_LANE(lane, mask & ~together) defined &= try_bytes(local, 1U << lane, offsets[lane], size, stores);
    return defined;
}

ALWAYS_INLINE bool try_access(const Warp *warp, LaneMask mask, const uint32_t *offsets, unsigned size, bool stores) {
    const LocalTags *local = tags_of_warp(warp);
    if (size == sizeof(uint32_t)) return try_lanes(local, mask, offsets, sizeof(uint32_t), stores);
    return try_lanes(local, mask, offsets, size, stores);
}

FOR_EACH_VECTOR_UNIT bool local_tags_try_load(Warp *warp, LaneMask mask, const uint32_t *offsets, unsigned size) {
    return try_access(warp, mask, offsets, size, false);
}

FOR_EACH_VECTOR_UNIT bool local_tags_try_store(Warp *warp, LaneMask mask, const uint32_t *offsets, unsigned size) {
    return try_access(warp, mask, offsets, size, true);
}

static void access_lane(const Request *request, LocalTags *local, unsigned lane, const Lanes *stored, Lanes *loaded) {
    uint64_t offset = request->addresses[lane], size = request->probe.size;
    if (!make_room(local, offset + size)) return;
    LaneMask *undefined = local->undefined + offset;
    uint8_t *tags = local->tags + offset * WARP_LANES + lane, defined = stored_tag(TAG_DEFINED);
    if (request->probe.access == ACCESS_READ) {
        for (size_t i = 0; i < size; i++)
            if (!(undefined[i] >> lane & 1)) tags[i * WARP_LANES] = defined;
        tags_load_lane(request, lane, tags, WARP_LANES, loaded);
    } else {
        tags_store_lane(request, lane, tags, WARP_LANES, stored);
        for (size_t i = 0; i < size; i++)
            undefined[i] = (undefined[i] & ~(1U << lane)) | (LaneMask)(tags[i * WARP_LANES] != defined) << lane;
    }
}

void local_tags_access(const Request *request, LaneMask mask, const Lanes *stored, Lanes *loaded) {
    FOR_EACH_LANE(lane, mask) access_lane(request, tags_of_warp(request->warp), lane, stored, loaded);
}

static void forget_bytes(LocalTags *local, LaneMask lanes, LaneMask live, uint64_t offset, size_t size) {
    if (!make_room(local, offset + size)) return;
    uint8_t *tags = local->tags + offset * WARP_LANES;
    for (size_t i = 0; i < size; i++) local->undefined[offset + i] |= lanes;
    if (lanes == live) {
        memset(tags, stored_tag(TAG_UNWRITTEN), size * WARP_LANES);
        return;
    }
    FOR_EACH_LANE(lane, lanes)
        for (size_t i = 0; i < size; i++) tags[i * WARP_LANES + lane] = stored_tag(TAG_UNWRITTEN);
}

VECTOR_ROUTINE(check_frame) {
    for (LaneMask together; mask; mask &= ~together) {
        together = lanes_like_first(in->u32, mask);
        forget_bytes(tags_of_warp(warp), together, warp_live_lanes(warp), in->u32[first_lane(mask)],
                     (Probe){.imm = imm}.frame_size);
    }
}

void local_tags_free(BlockState *block) {
    for (unsigned warp = 0; warp < block->launch->warp_count; warp++) {
        free(block->local[warp].undefined);
        free(block->local[warp].tags);
    }
}
