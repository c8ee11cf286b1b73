/* The routines that instrumented kernels call at every access and branch.
 *
 * They run billions of times, so a site remembers its last request and what that cost at each alignment. Most visits
 * only compare the addresses' offsets with the last ones, and add one to a number of repeats. */
#include "instrument/probes.h"

#include "exec/warp.h"
#include "memory/memory.h"
#include "profile/kernels.h"

#include <stdlib.h>
#include <string.h>

#define OUT_OF_LINE static __attribute__((noinline))

OUT_OF_LINE Site *add_site(const Warp *warp, Tally *tally, uint32_t number) {
    while (tally->sites.count <= number) VEC_PUSH(NULL, tally->sites, NULL);
    Site *site = must_have(aligned_alloc(_Alignof(Site), sizeof *site));
    *site = (Site){.evidence.y_state = tally->block.y > 1 ? STEP_UNKNOWN : STEP_ABSENT};
    site->chain_length = warp_call_chain(warp, site->chain);
    return tally->sites.items[number] = site;
}

ALWAYS_INLINE Site *find_site(const Warp *warp, uint32_t number) {
    Tally *tally = warp_block_state(warp);
    Site *site = number < tally->sites.count ? tally->sites.items[number] : NULL;
    return LIKELY(site) ? site : add_site(warp, tally, number);
}

ALWAYS_INLINE void count_visit(Site *site, LaneMask lanes) {
    site->counts.visits++;
    site->counts.active_lanes += lane_count(lanes);
}

ALWAYS_INLINE uint32_t offset_of_lane(LaneMask lanes, const uint32_t *addresses, uint32_t base, uint32_t lane) {
    return (addresses[lane] - base) & -(uint32_t)((lanes & 1U << lane) != 0);
}

ALWAYS_INLINE bool is_last_request(const Site *site, LaneMask lanes, const uint32_t *addresses, uint32_t base) {
    uint32_t changes = 0;
    for (uint32_t lane = 0; lane < WARP_LANES; lane++)
        changes |= offset_of_lane(lanes, addresses, base, lane) ^ (uint32_t)site->request.offsets[lane];
    return !changes && lanes == site->request.lanes;
}

/* Makes the site's request this one, and forgets the costs if that changes it. */
ALWAYS_INLINE void update_request(Site *site, Space space, LaneMask lanes, const uint32_t *restrict addresses) {
    uint32_t base = site->last_address = addresses[first_lane(lanes)];
    if (space == site->space && is_last_request(site, lanes, addresses, base)) return;
    for (uint32_t lane = 0; lane < WARP_LANES; lane++)
        site->request.offsets[lane] = (int32_t)offset_of_lane(lanes, addresses, base, lane);
    site->request.lanes = lanes;
    site->space = space;
    site->known_costs = site->repeatable = 0;
    site->run_count = 0;
}

OUT_OF_LINE void learn_cost(Site *site, Probe probe, unsigned alignment) {
    site->request.size = probe.size;
    Cost cost = site->space == SPACE_SHARED ? request_shared_cost(&site->request, alignment, probe.access)
                                            : request_global_cost(&site->request, alignment);
    site->costs[alignment] = cost;
    site->known_costs |= 1U << alignment;

    Evidence *evidence = &site->evidence;
    unsigned excess = cost.taken - cost.fewest;
    evidence->alignments |= 1U << alignment;
    if (excess > evidence->worst_excess) {
        evidence->worst_excess = excess;
        evidence->worst = site->request;
    }
}

OUT_OF_LINE void learn_y_step(const Warp *warp, Evidence *evidence, LaneMask lanes, const uint32_t *addresses) {
    unsigned first_thread = warp_index(warp) * WARP_LANES;
    if (evidence->y_state == STEP_UNKNOWN) {
        evidence->first_thread = first_thread + first_lane(lanes);
        evidence->first_address = addresses[first_lane(lanes)];
        evidence->y_state = STEP_HALF_KNOWN;
    }
    unsigned lane = evidence->first_thread + warp_grid(warp)->threads.x - first_thread;
    if (lane >= WARP_LANES || !(lanes >> lane & 1)) return;
    evidence->y_step = (int32_t)(addresses[lane] - evidence->first_address);
    evidence->y_state = STEP_KNOWN;
}

ALWAYS_INLINE void count_request(const Warp *warp, Site *site, Probe probe, Space space, LaneMask lanes,
                                 const uint32_t *addresses) {
    update_request(site, space, lanes, addresses);
    unsigned alignment = alignment_in(space, site->last_address);
    if (space != SPACE_LOCAL && !(space == SPACE_GLOBAL && site->uncounted)) {
        if (!(site->known_costs >> alignment & 1)) learn_cost(site, probe, alignment);
        if (UNLIKELY(site->evidence.y_state < STEP_KNOWN)) learn_y_step(warp, &site->evidence, lanes, addresses);
        site_count_requests(site, alignment, 1);
        if (site->pen.map || site->evidence.y_state < STEP_KNOWN) return;
    }
    site->repeatable |= 1U << alignment;
}

OUT_OF_LINE void find_allocation(Site *site, uint64_t address) {
    Allocation allocation;
    if (!memory_find(address, &allocation)) allocation = (Allocation){0};
    site->repeatable = 0;
    site->start = allocation.start;
    site->size = allocation.size;
    /* A variable with a record holds the arguments of a launch from a kernel. */
    site->uncounted = allocation.kind == MEMORY_VARIABLE && (allocation.read_only || allocation.record);
    heat_lift(&site->pen);
    site->pen.map = heat_map_of(&allocation);
    site->evidence.pitched |= allocation.pitch != 0;
}

OUT_OF_LINE void draw_heat(Site *site, AccessKind access, const uint64_t *addresses) {
    if (!site->run_count) site->run_count = request_runs(&site->request, site->runs);
    for (const Run *run = site->runs; run < site->runs + site->run_count; run++) {
        uint64_t address = addresses[run->first_lane];
        if (address - site->start >= site->size) find_allocation(site, address);
        if (site->pen.map) heat_draw(&site->pen, access, address - site->start, run->bytes);
    }
}

ALWAYS_INLINE void low_halves(const uint64_t *restrict addresses, uint32_t *restrict halves) {
    for (unsigned lane = 0; lane < WARP_LANES; lane++) halves[lane] = (uint32_t)addresses[lane];
}

ALWAYS_INLINE void count_global(const Warp *warp, Site *site, Probe probe, LaneMask lanes, const uint64_t *addresses) {
    uint64_t base = addresses[first_lane(lanes)];
    if (UNLIKELY(base - site->start >= site->size)) find_allocation(site, base);
    uint32_t halves[WARP_LANES];
    low_halves(addresses, halves);
    count_request(warp, site, probe, SPACE_GLOBAL, lanes, halves);
    if (site->pen.map) draw_heat(site, probe.access, addresses);
}

OUT_OF_LINE void count_generic(const Warp *warp, Site *site, Probe probe, LaneMask lanes, const uint64_t *addresses) {
    LaneMask in_space[SPACE_PARAM + 1] = {0};
    FOR_EACH_LANE(lane, lanes) in_space[space_of_generic(addresses[lane])] |= 1U << lane;
    if (in_space[SPACE_GLOBAL]) count_global(warp, site, probe, in_space[SPACE_GLOBAL], addresses);
    uint32_t offsets[WARP_LANES];
    low_halves(addresses, offsets);
    if (in_space[SPACE_SHARED]) count_request(warp, site, probe, SPACE_SHARED, in_space[SPACE_SHARED], offsets);
}

FOR_EACH_VECTOR_UNIT static void count_access(const Warp *warp, Site *site, Probe probe, LaneMask lanes,
                                              const Lanes *addresses) {
    site_settle(site);
    count_visit(site, lanes);
    if (probe.space == SPACE_GLOBAL)
        count_global(warp, site, probe, lanes, addresses->u64);
    else if (probe.space == SPACE_GENERIC)
        count_generic(warp, site, probe, lanes, addresses->u64);
    else
        count_request(warp, site, probe, probe.space, lanes, addresses->u32);
}

ALWAYS_INLINE bool try_to_repeat(Site *site, Space space, LaneMask lanes, const uint32_t *addresses, uint32_t base) {
    unsigned alignment = alignment_in(space, base);
    if (!(site->repeatable >> alignment & 1) || !is_last_request(site, lanes, addresses, base)) return false;
    site->repeats[alignment]++;
    return true;
}

ALWAYS_INLINE bool is_repeat(Site *site, Space space, LaneMask lanes, const Lanes *addresses) {
    if (space_has_window(space))
        return try_to_repeat(site, space, lanes, addresses->u32, addresses->u32[first_lane(lanes)]);
    uint64_t base = addresses->u64[first_lane(lanes)];
    uint32_t halves[WARP_LANES];
    low_halves(addresses->u64, halves);
    return space == SPACE_GLOBAL && base - site->start < site->size &&
           try_to_repeat(site, space, lanes, halves, (uint32_t)base);
}

VECTOR_ROUTINE(profile_access) {
    Probe probe = {.imm = imm};
    Site *site = find_site(warp, probe.site);
    out->mask = is_repeat(site, probe.space, mask, in) ? 0 : mask;
    if (out->mask) count_access(warp, site, probe, mask, in);
}

/* A follower's number is one above that of the member before it. */
ROUTINE(profile_follower) {
    Probe probe = {.imm = imm};
    Site *site = find_site(warp, probe.site);
    count_access(warp, site, probe, mask, in + 1);
    find_site(warp, probe.site - 1)->next_follower = site;
}

VECTOR_ROUTINE(profile_branch) {
    Site *site = find_site(warp, (Probe){.imm = imm}.site);
    count_visit(site, mask);
    LaneMask taken = in->mask & mask;
    site->counts.branches++;
    site->counts.divergent_branches += taken && taken != mask;
}
