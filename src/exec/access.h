/* The accesses that compiled code could not do by itself. See SITE_RUN and SITE_LANES in kernel/abi.h. */
#pragma once

#include "exec/state.h"

static inline Slot *site_slot(Warp *warp, const Site *site) {
    return &(site->space == SPACE_LOCAL ? warp->state.local_slots : warp->resident->state.slots)[site->slot];
}

/* Checks the active lanes of a run that missed its slot, refills the slot, and translates `base`. */
uint64_t access_run(Warp *warp, uint64_t base, WideMask mask, const Site *site);
/* Checks and performs a load, store or atomic. */
void access_lanes(Warp *warp, LaneRequest *from, WideMask mask, const Site *site);
