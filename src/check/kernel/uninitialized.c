/* Carries tags between a kernel's registers and memory. The first load of unwritten bytes gives them an origin. */
#include "check/kernel/uninitialized.h"

#include "check/kernel/origins.h"

enum { SCAN_STEP = 64 };

/* An element with some defined bytes may be a struct with padding, so it counts as defined unless it is a number. */
static uint8_t tag_of_element(const uint8_t *stored, size_t size, size_t stride, bool is_number) {
    uint8_t least = UINT8_MAX, most = 0;
    for (size_t i = 0; i < size; i++) {
        least = MIN(least, stored_tag(stored[i * stride]));
        most = MAX(most, stored_tag(stored[i * stride]));
    }
    return least != TAG_DEFINED || is_number ? most : TAG_DEFINED;
}

void tags_load_lane(const Request *request, unsigned lane, const uint8_t *stored, size_t stride, Lanes *tags) {
    size_t size = request->probe.size / request->probe.count;
    for (size_t i = 0; i < request->probe.count; i++) {
        uint8_t tag = tag_of_element(stored + i * size * stride, size, stride, request->probe.is_number);
        tags[i].u8[lane] = tag == TAG_UNWRITTEN ? origin_of_load(request, lane, (unsigned)i) : tag;
    }
}

FOR_EACH_VECTOR_UNIT void tags_load(const Request *request, Lanes *tags) {
    const uint8_t *stored = request->target->tags;
    if (target_is_defined(request->target)) return;
    FOR_EACH_RUN(run, request) {
        if (LIKELY(tags_all_defined(stored + run->offset, run->length))) continue;
        for (unsigned lane = run->lane; lane < run->lane + run->lanes; lane++)
            tags_load_lane(request, lane, stored + run_offset(run, lane), 1, tags);
    }
}

void tags_store_lane(const Request *request, unsigned lane, uint8_t *stored, size_t stride, const Lanes *tags) {
    size_t size = request->probe.size / request->probe.count;
    for (size_t i = 0; i < request->probe.size; i++)
        stored[i * stride] = stored_tag(tags ? tags[i / size].u8[lane] : TAG_DEFINED);
}

void tags_doubt_from(Record *record, uint64_t offset) {
    uint64_t pitch = record->allocation.pitch;
    if (offset < record->defined) record->defined = offset;
    if (offset < record->defined_rows * pitch) record->defined_rows = offset / pitch;
}

static void forget_defined(const Request *request, uint64_t offset) {
    if (request->target->record) {
        tags_doubt_from(request->target->record, offset);
        return;
    }
    block_forget_windows(request->block);
    request->block->defined_arrays = 0;
    request->block->shared_grew = true;
}

/* The host's reads of its own memory cannot be seen, so a result that lands there counts as used. */
static void use_as_result(const Request *request, unsigned lane, const Lanes *tags) {
    for (unsigned i = 0; i < request->probe.count; i++)
        if (tags[i].u8[lane] & TAG_COMPUTED) origin_used(request->warp, lane, tags[i].u8[lane], USE_RESULT);
}

static void store_undefined(const Request *request, const Lanes *tags) {
    const Target *target = request->target;
    uint64_t lowest = UINT64_MAX;
    FOR_EACH_RUN(run, request) {
        lowest = MIN(lowest, run->offset);
        for (unsigned lane = run->lane; lane < run->lane + run->lanes; lane++) {
            if (target->tags)
                tags_store_lane(request, lane, target->tags + run_offset(run, lane), 1, tags);
            else
                use_as_result(request, lane, tags);
        }
    }
    forget_defined(request, lowest);
}

FOR_EACH_VECTOR_UNIT void tags_store(const Request *request, const Lanes *tags) {
    uint8_t *stored = request->target->tags;
    if (tags) {
        store_undefined(request, tags);
        return;
    }
    if (target_is_defined(request->target)) return;
    FOR_EACH_RUN(run, request) {
        if (tags_all_defined(stored + run->offset, run->length)) continue;
        memset(stored + run->offset, stored_tag(TAG_DEFINED), run->length);
        request->block->shared_grew |= !request->target->record;
    }
}

void tags_update(const Request *request, const Lanes *operand, Lanes *old) {
    tags_load(request, old);
    if (!tags_any_undefined(old, 1, request->mask) && !operand) return;
    Lanes result;
    FOR_EACH_RUN(run, request) {
        uint8_t shared_tag = TAG_DEFINED;
        for (unsigned lane = run->lane; lane < run->lane + run->lanes; lane++) {
            uint8_t tag = operand ? operand->u8[lane] : TAG_DEFINED, before = MAX(old->u8[lane], shared_tag);
            if (!request->probe.overwrites) tag = MAX(tag, before);
            result.u8[lane] = tag && !request->probe.overwrites ? tag | TAG_COMPUTED : tag;
            if (!run->step) shared_tag = tag;
        }
    }
    store_undefined(request, &result);
}

FOR_EACH_VECTOR_UNIT static uint64_t defined_until(const uint8_t *stored, uint64_t from, uint64_t size) {
    while (from + SCAN_STEP <= size && tags_all_defined(stored + from, SCAN_STEP)) from += SCAN_STEP;
    while (from < size && stored_tag(stored[from]) == TAG_DEFINED) from++;
    return from;
}

void tags_find_defined(Record *record) {
    const Allocation *allocation = &record->allocation;
    if (!record->tags) return;
    record->defined = defined_until(record->tags, record->defined, allocation->size);
    if (!allocation_has_padding(allocation)) return;
    uint64_t rows = record->defined_rows, width = allocation->width;
    while (rows < allocation_rows(allocation) &&
           defined_until(record->tags + rows * allocation->pitch, 0, width) == width)
        rows++;
    record->defined_rows = rows;
}

void tags_find_defined_arrays(BlockState *block) {
    const Grid *grid = block->launch->grid;
    const ImageInfo *image = image_info(grid->image);
    for (uint32_t i = 0; i <= image->shared_region_count && i < MAX_SHARED_ARRAYS; i++) {
        if (block->defined_arrays >> i & 1) continue;
        Region dynamic = {.offset = image->dynamic_shared_start, .size = grid->dynamic_shared};
        Region array = i < image->shared_region_count ? image->shared_regions[i] : dynamic;
        uint64_t end = array.offset + array.size;
        block->defined_arrays |= (uint32_t)(defined_until(block->shared.tags, array.offset, end) == end) << i;
    }
}

ROUTINE(check_shared) {
    uint32_t defined = ((const BlockState *)warp_block_state(warp))->defined_arrays;
    for (uint32_t i = 0; i < imm; i++) out[i].mask = defined >> i & 1 ? 0 : ALL_LANES;
}

void tags_find_shared_window(BlockState *block, uint64_t offset) {
    const uint8_t *stored = block->shared.tags;
    Window *windows = block->shared_windows;
    if (windows[offset >> WINDOW_SHIFT].size) return;
    uint64_t start = offset, end = defined_until(stored, offset, block->shared.size);
    while (start >= SCAN_STEP && tags_all_defined(stored + start - SCAN_STEP, SCAN_STEP)) start -= SCAN_STEP;
    while (start && stored_tag(stored[start - 1]) == TAG_DEFINED) start--;
    for (uint64_t i = start >> WINDOW_SHIFT; i << WINDOW_SHIFT < end; i++) windows[i] = (Window){start, end - start};
}
