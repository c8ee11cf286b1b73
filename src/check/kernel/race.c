/* Finds races within a launch, with the cells of check/launch/cells.h.
 *
 * Each run is first put to a test that vectorises and that almost every access passes. Only the rest are judged cell by
 * cell, with all that check/launch/sync.h knows. */
#include "check/kernel/race.h"

#include "base/vector_unit.h"
#include "check/kernel/checks.h"
#include "check/launch/cells.h"
#include "check/state/shadow.h"
#include "check/state/tags.h"

#include <string.h>

enum { LARGE_ALLOCATION = 1 << 20, LARGE_SHIFT = 2 };

static pthread_mutex_t serial_lock = PTHREAD_MUTEX_INITIALIZER;

/* When serials run out a new era starts, in which each allocation's cells are cleared before use. */
void race_begin(Launch *launch) {
    static uint64_t next_serial = WARP_LANES, era;
    uint64_t blocks = dim3_volume(launch->grid->blocks), per_block = serials_per_block(launch);
    if (blocks >= SERIAL_LIMIT / 2 / per_block) return;
    pthread_mutex_lock(&serial_lock);
    launch->serial_count = blocks * per_block;
    if (next_serial + launch->serial_count > SERIAL_LIMIT) {
        next_serial = WARP_LANES;
        era++;
    }
    launch->first_serial = next_serial;
    launch->era = era;
    launch->has_shortcut = vector_unit_is_avx512();
    next_serial += launch->serial_count;
    pthread_mutex_unlock(&serial_lock);
}

static uint64_t cell_count(uint64_t size, unsigned shift) { return (size >> shift) + 1; }

void race_prepare(const Launch *launch, Target *target) {
    Record *record = target->record;
    unsigned least_shift = record && target->size > LARGE_ALLOCATION ? LARGE_SHIFT : 0;
    unsigned narrowest = record ? launch->facts.begin.least_global_size : launch->facts.begin.least_shared_size;
    target->shift = MAX((unsigned)__builtin_ctz(MAX(narrowest, 1)), least_shift);
    uint64_t count = cell_count(target->size, record ? least_shift : target->shift);
    if (record) {
        pthread_mutex_lock(&serial_lock);
        if (!record->cells)
            record->cells = shadow_alloc((record->cell_count = 2 * count) * sizeof(Cell), true);
        else if (record->cell_era != launch->era)
            memset(record->cells, 0, record->cell_count * sizeof(Cell));
        record->cell_era = launch->era;
        pthread_mutex_unlock(&serial_lock);
    }
    target->writes = record ? record->cells : shadow_alloc(2 * count * sizeof(Cell), true);
    target->reads = target->writes + count;
}

void race_free_shared(Target *shared) {
    if (shared->writes) shadow_free(shared->writes, 2 * cell_count(shared->size, shared->shift) * sizeof(Cell));
}

/* These are written without branches. `mine` is the cell that this lane would leave. */

ALWAYS_INLINE bool is_live(const View *view, Cell cell) {
    return serial_of(cell) - view->live_start < view->live_count;
}
ALWAYS_INLINE bool in_block(const View *view, Cell cell) {
    return serial_of(cell) - view->block_start < view->block_count;
}
ALWAYS_INLINE bool in_warp(const View *view, Cell cell) { return serial_of(cell) - view->warp_start < WARP_LANES; }

/* How far the cell's thread is from this lane, as a read's mark says it. */
ALWAYS_INLINE uint64_t crowd_with(const View *view, Cell cell, Cell mine) {
    return (uint64_t)(serial_of(cell) != serial_of(mine)) + !in_warp(view, cell) + !in_block(view, cell);
}

/* Whether the cell's access, and a crowd that reaches this far, surely precede this lane's. */
ALWAYS_INLINE bool is_settled(const View *view, Cell cell, uint64_t crowd, Cell mine) {
    bool own = (serial_of(cell) == serial_of(mine)) & (crowd == ALONE);
    bool by_warp = in_warp(view, cell) & (time_of(cell) < view->warp_synced) & (crowd <= CROWD_IN_WARP);
    bool by_block = in_block(view, cell) & (time_of(cell) < view->barrier) & (crowd <= CROWD_IN_BLOCK);
    return (int)!is_live(view, cell) | own | by_warp | by_block;
}

ALWAYS_INLINE bool may_conflict(Cell a, Cell b) { return strength_of(a) + strength_of(b) <= STRENGTH_STRONG; }

ALWAYS_INLINE bool write_is_suspect(const View *view, Cell write, Cell mine) {
    return (int)!is_settled(view, write, ALONE, mine) & may_conflict(write, mine);
}

ALWAYS_INLINE bool read_is_suspect(const View *view, Cell read, Cell mine) {
    return (int)!is_settled(view, read, mark_of(read), mine) & may_conflict(read, mine);
}

ALWAYS_INLINE Cell add_reader(const View *view, Cell read, Cell mine) {
    uint64_t crowd = crowd_with(view, read, mine);
    Cell widened = (read & ~(Cell)MARK_MASK) | MAX(crowd, mark_of(read));
    return is_settled(view, read, mark_of(read), mine) ? mine : widened;
}

/* The cells of a run, and the stamp that goes in each. */
typedef struct {
    uint64_t first, count;
    uint64_t lead; /* from the run's start to its first tracked byte */
    Cell stamp;
} Cells;

ALWAYS_INLINE Cells cells_of(const View *view, uint64_t offset, uint64_t length, unsigned lane) {
    uint64_t round = (UINT64_C(1) << view->shift) - 1, first = (offset + round) >> view->shift;
    return (Cells){first, ((offset + length + round) >> view->shift) - first, (first << view->shift) - offset,
                   view->stamp + ((Cell)lane << SERIAL_SHIFT)};
}

/* Scattered lanes have a cell each. With that count known to the compiler, they skip the set-up of vector loops. */
ALWAYS_INLINE Cells one_cell(Cells cells) { return (Cells){cells.first, 1, cells.lead, cells.stamp}; }

ALWAYS_INLINE Cell stamp_at(const View *view, Cells cells, uint64_t i) {
    return cells.stamp + ((cells.lead + (i << view->shift)) >> view->size_shift << SERIAL_SHIFT);
}

static void keep_race(const Request *request, const View *view, uint64_t index, Cell mine, Cell other,
                      bool other_is_write) {
    Launch *launch = request->block->launch;
    Target *target = request->target;
    uint64_t apart = crowd_with(view, other, mine);
    uint64_t site = (mine >> SITE_SHIFT) % MAX_SITES, other_site = (other >> SITE_SHIFT) % MAX_SITES;
    atomic_bool *kept = &launch->races_kept[((site * 61 + other_site) * 4 + apart) % COUNT_OF(launch->races_kept)];
    if (*kept || atomic_exchange(kept, true)) return;
    Race race = {target,
                 sample_of_request(request, (unsigned)(serial_of(mine) - view->warp_start)),
                 request->probe.access,
                 .reads_first = is_live(view, target->reads[index]),
                 .has_acquired = request->block->has_acquired,
                 .other_is_write = other_is_write,
                 .other_strength = (Strength)strength_of(other),
                 .other_serial = serial_of(other),
                 .other_loc = loc_of_cell(launch, other)};
    race.other_is_known = other_is_write || apart >= mark_of(other);
    race.apart = (race.other_is_known ? apart : mark_of(other)) - CROWD_IN_WARP;
    KEEP_EACH(launch, races, &race);
}

static bool precedes(const Request *request, const View *view, Cell other, Cell mine, bool is_read) {
    Strength strength = (Strength)strength_of(other);
    if (strength == STRENGTH_STRONG && mark_of(other) == IN_BULK) strength = STRENGTH_VOLATILE;
    return sync_precedes(request->block, (unsigned)(serial_of(mine) - view->block_start), serial_of(other),
                         (uint32_t)time_of(other), strength, is_read);
}

/* The crowd read no earlier than the reader who is known. So one of them races with a writer who is not further from
 * that reader, and who has not synchronised that far since. */
static bool crowd_races(const Request *request, const View *view, Cell read, Cell mine) {
    const BlockState *block = request->block;
    const WarpClock *clock = &block->warps[request->warp_index];
    if (mark_of(read) == CROWD_IN_GRID) return in_block(view, read) && !block->has_acquired;
    if (mark_of(read) == ALONE || !in_warp(view, read)) return false;
    if (time_of(read) < MAX(block->barrier, MAX(clock->barrier, clock->acquired))) return false;
    return mark_of(read) == CROWD_IN_BLOCK ||
           time_of(read) >= MAX(clock->synced, clock->lanes_synced[serial_of(mine) % WARP_LANES]);
}

static void judge_reads(const Request *request, const View *view, Cells cells) {
    for (uint64_t i = 0; i < cells.count; i++) {
        Cell write = request->target->writes[cells.first + i], mine = stamp_at(view, cells, i);
        if (write_is_suspect(view, write, mine) && mark_of(write) != SILENT &&
            !precedes(request, view, write, mine, false))
            keep_race(request, view, cells.first + i, mine, write, true);
    }
}

ALWAYS_INLINE void read_cells(const Request *request, const View *view, Cells cells) {
    const Cell *restrict writes = request->target->writes + cells.first;
    Cell *restrict reads = request->target->reads + cells.first;
    uint64_t suspects = 0;
    for (uint64_t i = 0; i < cells.count; i++) suspects |= write_is_suspect(view, writes[i], stamp_at(view, cells, i));
    if (UNLIKELY(suspects)) judge_reads(request, view, cells);
    if (strength_of(view->stamp) == STRENGTH_STRONG) return;
    for (uint64_t i = 0; i < cells.count; i++) reads[i] = add_reader(view, reads[i], stamp_at(view, cells, i));
}

FOR_EACH_VECTOR_UNIT void race_read(const Request *request) {
    if (!request->block->launch->serial_count) return;
    View view = view_for_reading(request);
    FOR_EACH_RUN(run, request) {
        Cells cells = cells_of(&view, run->offset, run->length, run->lane);
        if (cells.count == 1)
            read_cells(request, &view, one_cell(cells));
        else if (cells.count)
            read_cells(request, &view, cells);
        /* Of lanes that read one address, the first and the last stand for all. */
        if (!run->step)
            read_cells(request, &view, cells_of(&view, run->offset, run->length, run->lane + run->lanes - 1U));
    }
}

/* Carries out part of a store. Returns whether memory held those very bytes. */
ALWAYS_INLINE bool store_bytes(const Request *request, const View *view, uint64_t offset, uint64_t length,
                               unsigned lane) {
    if (!request->data || strength_of(view->stamp) == STRENGTH_STRONG) return false;
    char *bytes = request->target->bytes + offset;
    const uint8_t *data = request->data + ((size_t)lane << view->size_shift);
    uint8_t difference = 0;
    if (length == sizeof(uint32_t)) {
        difference = memcmp(bytes, data, sizeof(uint32_t)) != 0;
        memcpy(bytes, data, sizeof(uint32_t));
    } else if (length == 1) {
        difference = (uint8_t)*bytes != *data;
        *bytes = (char)*data;
    } else {
        difference = memcmp(bytes, data, length) != 0;
        if (difference) memcpy(bytes, data, length);
    }
    atomic_thread_fence(memory_order_release);
    return !difference;
}

ALWAYS_INLINE bool was_defined(const Target *target, uint64_t offset, uint64_t length) {
    return !target->tags || tags_all_defined(target->tags + offset, length);
}

static void judge_write(const Request *request, const View *view, uint64_t offset, unsigned lane) {
    const Target *target = request->target;
    uint64_t size = request->probe.size;
    Cells cells = cells_of(view, offset, size, lane);
    Cell before[MAX_ACCESS_SIZE];
    memcpy(before, target->writes + cells.first, cells.count * sizeof(Cell));
    atomic_thread_fence(memory_order_acquire);
    bool same = store_bytes(request, view, offset, size, lane);

    for (uint64_t i = 0; i < cells.count; i++) {
        Cell write = before[i], read = target->reads[cells.first + i], mine = cells.stamp;
        bool silent = same && (is_live(view, write) || was_defined(target, offset, size));
        if (!silent && write_is_suspect(view, write, mine) && !precedes(request, view, write, mine, false))
            keep_race(request, view, cells.first + i, mine, write, true);
        else if (!silent && !request->probe.is_peeked && read_is_suspect(view, read, mine) &&
                 (!precedes(request, view, read, mine, true) || crowd_races(request, view, read, mine)))
            keep_race(request, view, cells.first + i, mine, read, false);
        target->writes[cells.first + i] = mine | (silent ? SILENT : 0);
    }
}

ALWAYS_INLINE void write_run(const Request *request, const View *view, const Run *run, Cells cells) {
    Cell *restrict writes = request->target->writes + cells.first;
    const Cell *restrict reads = request->target->reads + cells.first;
    uint64_t suspects = 0;
    for (uint64_t i = 0; i < cells.count; i++) suspects |= write_is_suspect(view, writes[i], stamp_at(view, cells, i));
    if (request->target->was_read)
        for (uint64_t i = 0; i < cells.count; i++)
            suspects |= read_is_suspect(view, reads[i], stamp_at(view, cells, i));
    if (UNLIKELY(suspects)) {
        for (unsigned lane = run->lane; lane < run->lane + run->lanes; lane++)
            judge_write(request, view, run_offset(run, lane), lane);
        return;
    }
    bool same = store_bytes(request, view, run->offset, run->length, run->lane);
    if (same && was_defined(request->target, run->offset, run->length)) cells.stamp |= SILENT;
    /* Of the atomics of several blocks, a reader is likelier to race with the first than with its own. */
    for (uint64_t i = 0; i < cells.count; i++) {
        bool kept = (int)is_live(view, writes[i]) & !in_block(view, writes[i]);
        writes[i] = kept ? writes[i] : stamp_at(view, cells, i);
    }
}

/* Only a byte with a cell matters to races. Returns false, with nothing done, if the store needs a closer look. */
ALWAYS_INLINE bool try_fresh_byte(const View *view, const Target *target, bool was_read, uint64_t offset, uint8_t value,
                                  unsigned lane) {
    Cell *write = target->writes + (offset >> view->shift), mine = view->stamp + ((Cell)lane << SERIAL_SHIFT);
    if (is_live(view, *write) || (was_read && read_is_suspect(view, target->reads[offset >> view->shift], mine)))
        return false;
    bool same = (uint8_t)target->bytes[offset] == value && was_defined(target, offset, 1);
    target->bytes[offset] = (char)value;
    atomic_thread_fence(memory_order_release);
    *write = mine | (same ? SILENT : 0);
    return true;
}

FOR_EACH_VECTOR_UNIT LaneMask race_write_scattered_bytes(const Request *request, LaneMask mask) {
    if (!request->block->launch->serial_count) return mask;
    const View view = view_for_writing(request);
    const Target *target = request->target;
    const uint64_t *addresses = request->addresses;
    uint64_t start = target->start, between_cells = (UINT64_C(1) << view.shift) - 1;
    LaneMask with_cells = 0;
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        with_cells |= (LaneMask)(((addresses[lane] - start) & between_cells) == 0) << lane;
    bool was_read = target->was_read;
    LaneMask left = 0;
    FOR_EACH_LANE(lane, mask & with_cells)
        left |= (LaneMask)!try_fresh_byte(&view, target, was_read, addresses[lane] - start, request->data[lane], lane)
                << lane;
    uint8_t *tags = target_is_defined(target) ? NULL : target->tags;
    if (tags)
        FOR_EACH_LANE(lane, mask & ~left) tags[addresses[lane] - start] = stored_tag(TAG_DEFINED);
    return left;
}

FOR_EACH_VECTOR_UNIT void race_write(const Request *request) {
    if (!request->block->launch->serial_count) return;
    View view = view_for_writing(request);
    FOR_EACH_RUN(run, request) {
        Cells cells = cells_of(&view, run->offset, run->length, run->lane);
        if (cells.count == 1)
            write_run(request, &view, run, one_cell(cells));
        else if (cells.count)
            write_run(request, &view, run, cells);
    }
}
