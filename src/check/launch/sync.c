/* Each block has a clock, which moves whenever its threads synchronise. An access precedes a later one if both threads
 * have been through a suitable synchronisation since: a warp-wide call, a barrier, or a release and then an acquire.
 *
 * Other blocks see an access once a fence has followed it, and then a strong write; a read has its value, and needs no
 * fence. Who read that write is not tracked, and a fence speaks for its whole warp. So this sees more order than there
 * is, never less, and cannot raise a false alarm. A block whose clock runs out counts as ordered from then on. */
#include "check/launch/sync.h"

#include "check/state/shadow.h"

#include <string.h>

/* A time later than every access so far. */
static uint32_t tick(BlockState *block) {
    if (block->accessed && block->now <= LAST_TIME) block->now++;
    block->accessed = false;
    if (block->now > LAST_TIME) block->barrier = block->now;
    return block->now;
}

void sync_begin_block(BlockState *block) {
    block->now = block->barrier = block->fenced = 0;
    block->accessed = block->has_acquired = false;
    memset(block->warps, 0, block->launch->warp_count * sizeof *block->warps);
}

void sync_barrier(BlockState *block, const LaneMask *arrived) {
    uint32_t time = tick(block);
    unsigned warps = 0;
    for (unsigned warp = 0; arrived && warp < block->launch->warp_count; warp++) {
        if (arrived[warp]) block->warps[warp].barrier = time;
        warps += arrived[warp] != 0;
    }
    if (!arrived || warps == block->launch->warp_count) block->barrier = time;
}

VECTOR_ROUTINE(check_warp_sync) {
    BlockState *block = warp_block_state(warp);
    WarpClock *clock = &block->warps[warp_index(warp)];
    uint32_t time = tick(block);
    LaneMask members = mask;
    for (unsigned lane = 0; lane < WARP_LANES; lane++) members |= mask >> lane & 1 ? in->u32[lane] : 0;
    if (members == ALL_LANES)
        clock->synced = time;
    else
        FOR_EACH_LANE(lane, members) clock->lanes_synced[lane] = (uint16_t)time;
}

static size_t releases_size(const Launch *launch) {
    return launch->serial_count / serials_per_block(launch) * sizeof(Release);
}

void sync_publish(BlockState *block, unsigned warp) {
    Launch *launch = block->launch;
    const WarpClock *clock = &block->warps[warp];
    if (!launch->releases) {
        pthread_mutex_lock(&launch->lock);
        if (!launch->releases) launch->releases = shadow_alloc(releases_size(launch), false);
        pthread_mutex_unlock(&launch->lock);
    }
    Release *release = &launch->releases[block->index];
    release->reads = (uint16_t)(block->now + 1);
    if (!block->fenced) return;
    uint32_t met = MAX(block->barrier, MAX(clock->barrier, clock->acquired));
    uint16_t whole_block = (uint16_t)MIN(met, block->fenced - 1), own = (uint16_t)clock->fenced;
    if (whole_block <= release->whole_block && own == release->warps[warp]) return;
    release->earlier = release->latest;
    release->serial = ++launch->release_count;
    release->latest = (uint16_t)(block->fenced - 1);
    if (whole_block > release->whole_block) release->whole_block = whole_block;
    release->warps[warp] = own;
}

static void note_signals(Launch *launch) {
    if (!launch->signals) launch->signals = true;
}

ROUTINE(check_release) {
    BlockState *block = warp_block_state(warp);
    WarpClock *clock = &block->warps[warp_index(warp)];
    clock->released = tick(block);
    if ((Probe){.imm = imm}.release_scope == SCOPE_BLOCK) return;
    block->fenced = clock->fenced = clock->released + 1;
    note_signals(block->launch);
}

ROUTINE(check_acquire) {
    BlockState *block = warp_block_state(warp);
    block->warps[warp_index(warp)].acquired = tick(block);
    block->has_acquired = true;
    block->releases_seen = block->launch->release_count;
    if ((Probe){.imm = imm}.order >= ORDER_ACQUIRE) note_signals(block->launch);
}

void sync_end(Launch *launch) {
    if (launch->releases) shadow_free(launch->releases, releases_size(launch));
}

/* Only the last release of a block has a known moment. An earlier one may have been acquired at any time. */
static bool precedes_from_other_block(const BlockState *block, uint64_t serial, uint32_t time, Strength strength,
                                      bool is_read) {
    const Launch *launch = block->launch;
    if (!block->has_acquired) return false;
    if (strength == STRENGTH_STRONG) return true;
    if (!launch->releases) return false;
    uint64_t warp = (serial - launch->first_serial) / WARP_LANES;
    const Release *release = &launch->releases[warp / launch->warp_count];
    if (is_read && time < release->reads) return true;
    /* An atomic right after the fence may be the signal itself. */
    uint32_t own_time = time + (strength == STRENGTH_WEAK);
    if (time >= release->whole_block && own_time >= release->warps[warp % launch->warp_count]) return false;
    return release->serial <= block->releases_seen || time <= release->earlier;
}

bool sync_precedes(const BlockState *block, unsigned thread, uint64_t serial, uint32_t time, Strength strength,
                   bool is_read) {
    uint64_t other = serial - block->first_serial;
    if (other >= serials_per_block(block->launch))
        return precedes_from_other_block(block, serial, time, strength, is_read);
    if (other == thread || time < block->barrier) return true;

    const WarpClock *mine = &block->warps[thread / WARP_LANES], *theirs = &block->warps[other / WARP_LANES];
    if (time < mine->barrier && time < theirs->barrier) return true;
    if (time < mine->acquired && (time < theirs->released || strength != STRENGTH_WEAK)) return true;
    if (mine != theirs) return false;
    return time < mine->synced ||
           time < MIN(mine->lanes_synced[thread % WARP_LANES], mine->lanes_synced[other % WARP_LANES]);
}
