#include "exec/strand.h"

#include <string.h>

/* A leaf function may keep data this far below the stack pointer. */
enum { RED_ZONE = 128 };

void strands_leave_ring(Warp *running) {
    Resident *resident = running->resident;
    if (!resident->in_ring) return;
    resident->in_ring = false;
    resident->left_ring = running;
    bool at_barrier = true;
    for (unsigned i = 0; i < resident->warp_count; i++) {
        Warp *warp = resident->warps[i];
        at_barrier = at_barrier && warp != running;
        Strand *strand = warp->in_place = &warp->strands[0];
        warp->strand_count = 1;
        warp->splitting = 0;
        warp->state.ring = 0;
        strand->state = !warp->state.live ? STRAND_ENDED : at_barrier ? STRAND_AT_BARRIER : STRAND_READY;
        strand->lanes = warp->state.strand;
        strand->context = warp->state.context;
        strand->site = NULL;
        strand->barrier = 0;
        if (strand->state != STRAND_AT_BARRIER) continue;
        resident->barriers[0].arrived[i] = warp->state.live;
        resident->barriers_in_use = 1;
    }
}

Strand *strand_current(Warp *warp) {
    strands_leave_ring(warp);
    return warp->in_place;
}

void strand_suspend(Warp *warp, StrandState state, const Site *site) {
    Strand *strand = strand_current(warp);
    const CallRecord *calls = warp->state.calls;
    strand->state = state;
    strand->site = site;
    strand->lanes = warp->state.strand;
    context_switch(&warp->state.context, &warp->resident->scheduler);
    warp->state.calls = calls;
}

bool strand_isolate(Warp *warp, WideMask lanes) {
    if (lanes == warp->state.strand) return true;
    strand_current(warp);
    warp->splitting = lanes;
    /* Only one strand may go on to the next trip; the scheduler starts it when all have ended. */
    warp->state.trip_end = 0;
    strand_suspend(warp, STRAND_READY, NULL);
    return warp->state.strand & lanes;
}

static char *stack_bottom(const Strand *strand) { return (char *)strand->context.sp - RED_ZONE; }

static size_t stack_used(const Warp *warp, const Strand *strand) {
    return (size_t)(warp->stack_top - stack_bottom(strand));
}

static void take_snapshot(const Warp *warp, Strand *strand) {
    size_t size = stack_used(warp, strand);
    if (size > strand->snapshot_capacity)
        strand->snapshot = must_realloc(strand->snapshot, strand->snapshot_capacity = size);
    memcpy(strand->snapshot, stack_bottom(strand), size);
}

static void split(Warp *warp, Strand *parent) {
    Strand *child = warp->strands;
    while (child < warp->strands + warp->strand_count && child->state != STRAND_ENDED) child++;
    if (child == warp->strands + warp->strand_count) warp->strand_count++;
    child->state = STRAND_READY;
    child->context = parent->context;
    child->lanes = warp->splitting;
    parent->lanes &= ~warp->splitting;
    warp->splitting = 0;
    take_snapshot(warp, child);
}

void strand_resume(Warp *warp, Strand *strand) {
    if (warp->in_place != strand) {
        if (warp->in_place && warp->in_place->state != STRAND_ENDED) take_snapshot(warp, warp->in_place);
        memcpy(stack_bottom(strand), strand->snapshot, stack_used(warp, strand));
        warp->in_place = strand;
    }
    warp->state.context = strand->context;
    warp->state.strand = strand->lanes;
    context_switch(&warp->resident->scheduler, &warp->state.context);
    strand_put_aside(warp);
}

void strand_put_aside(Warp *warp) {
    Strand *strand = warp->in_place;
    strand->context = warp->state.context;
    if (warp->splitting) split(warp, strand);
    if (strand->state == STRAND_ENDED) warp->in_place = NULL;
}
