/* A block's shared memory belongs to one host thread, so only global memory needs the processor's locked instructions.
 * Those are slow, so neighbouring lanes share one where they can: all their updates of one address, or of addresses in
 * the same 16 bytes, are a single swap. */
#include "exec/atomics.h"

#include "exec/updates.h"
#include "memory/memory.h"

#include <string.h>

ALWAYS_INLINE bool swap_bits(void *at, size_t size, uint64_t expected, uint64_t desired) {
    if (size == 2) return __sync_bool_compare_and_swap((uint16_t *)at, (uint16_t)expected, (uint16_t)desired);
    if (size == 4) return __sync_bool_compare_and_swap((uint32_t *)at, (uint32_t)expected, (uint32_t)desired);
    return __sync_bool_compare_and_swap((uint64_t *)at, expected, desired);
}

/* Old values wait apart until the end, since a swap that fails needs its operands again. */
ALWAYS_INLINE void give_back(WideLanes *data, const WideLanes *olds, WideMask mask, size_t size) {
    FOR_EACH_WIDE_LANE(lane, mask) memcpy((char *)data + lane * size, (const char *)olds + lane * size, size);
}

ALWAYS_INLINE void update_private(AtomicOp op, size_t size, char *const *bytes, WideMask mask, WideLanes *data) {
    FOR_EACH_WIDE_LANE(lane, mask) {
        uint64_t old = read_bits(bytes[lane], size), value = updated(op, size, false, old, data, lane);
        memcpy(bytes[lane], &value, size);
        memcpy((char *)data + lane * size, &old, size);
    }
}

ALWAYS_INLINE void update_global(AtomicOp op, size_t size, char *const *bytes, WideMask mask, WideLanes *data) {
    WideLanes olds;
    WideMask all = mask;
    while (mask) {
        char *at = bytes[first_wide_lane(mask)];
        uint64_t before = read_bits(at, size), value = before;
        WideMask rest = mask;
        for (; rest && bytes[first_wide_lane(rest)] == at; rest &= rest - 1) {
            memcpy((char *)&olds + first_wide_lane(rest) * size, &value, size);
            value = updated(op, size, true, value, data, first_wide_lane(rest));
        }
        if (value == before || swap_bits(at, size, before, value)) mask = rest;
    }
    give_back(data, &olds, all, size);
}

__extension__ typedef unsigned __int128 Quad;

static Quad *quad_of(const char *at) { return pointer_to(address_of(at) & -sizeof(Quad)); }

static bool lanes_share_quads(char *const *bytes, WideMask mask) {
    const char *first = bytes[first_wide_lane(mask)];
    mask &= mask - 1;
    for (int tries = 0; tries < 2 && mask; tries++, mask &= mask - 1) {
        const char *next = bytes[first_wide_lane(mask)];
        if (next != first && quad_of(next) == quad_of(first)) return true;
        first = next;
    }
    return false;
}

/* The swap also writes the other bytes of the quad, but only ever with what they hold. */
ALWAYS_INLINE void update_quads(AtomicOp op, size_t size, char *const *bytes, WideMask mask, WideLanes *data) {
    WideLanes olds;
    WideMask all = mask;
    while (mask) {
        Quad *at = quad_of(bytes[first_wide_lane(mask)]), before = *(volatile Quad *)at;
        uint64_t halves[] = {(uint64_t)before, (uint64_t)(before >> 64)}, field = first_lanes(8 * (unsigned)size);
        WideMask rest = mask;
        for (; rest && quad_of(bytes[first_wide_lane(rest)]) == at; rest &= rest - 1) {
            unsigned lane = first_wide_lane(rest), shift = address_of(bytes[lane]) % 8 * 8;
            uint64_t *half = &halves[address_of(bytes[lane]) / 8 % 2], old = *half >> shift & field;
            memcpy((char *)&olds + lane * size, &old, size);
            *half ^= ((old ^ updated(op, size, true, old, data, lane)) & field) << shift;
        }
        if (__sync_bool_compare_and_swap(at, before, (Quad)halves[1] << 64 | halves[0])) mask = rest;
    }
    give_back(data, &olds, all, size);
}

/* An addition needs no look at the old value first, which would fetch a contended line twice. */
ALWAYS_INLINE void add_to_global(size_t size, char *const *bytes, WideMask mask, WideLanes *data) {
    while (mask) {
        char *at = bytes[first_wide_lane(mask)];
        uint64_t total = 0;
        WideMask group = mask;
        for (; mask && bytes[first_wide_lane(mask)] == at; mask &= mask - 1)
            total = updated(ATOMIC_ADD, size, true, total, data, first_wide_lane(mask));
        uint64_t value = add_bits(at, size, total);
        FOR_EACH_WIDE_LANE(lane, group & ~mask) {
            uint64_t old = value;
            value = updated(ATOMIC_ADD, size, true, old, data, lane);
            memcpy((char *)data + lane * size, &old, size);
        }
    }
}

/* Most attempts on a minimum or a maximum change nothing. Returns the lanes whose attempts may. */
ALWAYS_INLINE WideMask settle_failures(AtomicOp op, size_t size, char *const *bytes, WideMask mask, WideLanes *data) {
    WideMask left = 0;
    FOR_EACH_WIDE_LANE(lane, mask) {
        uint64_t old = read_bits(bytes[lane], size), value = updated(op, size, true, old, data, lane);
        /* That is the old value, or else the operand as it was. */
        memcpy((char *)data + lane * size, &value, size);
        left |= (WideMask)(value != old) << lane;
    }
    return left;
}

static WideMask private_lanes(const BlockState *block, Space space, char *const *bytes, WideMask mask) {
    if (space != SPACE_GENERIC) return space_has_window(space) ? mask : 0;
    WideMask shared = 0;
    FOR_EACH_WIDE_LANE(lane, mask)
        shared |= (WideMask)(address_of(bytes[lane]) - address_of(block->shared) < block->shared_end) << lane;
    return shared;
}

ALWAYS_INLINE void update(AtomicOp op, size_t size, WideMask private, char *const *bytes, WideMask mask,
                          WideLanes *data) {
    update_private(op, size, bytes, private, data);
    mask &= ~private;
    if (!mask) return;
    /* A locked instruction waits for its line before the next one can ask for its own. */
    if (bytes[first_wide_lane(mask)] != bytes[last_wide_lane(mask)])
        FOR_EACH_WIDE_LANE(lane, mask) __builtin_prefetch(bytes[lane]);
    if (lanes_share_quads(bytes, mask))
        update_quads(op, size, bytes, mask, data);
    else if (op == ATOMIC_ADD)
        add_to_global(size, bytes, mask, data);
    else
        update_global(op, size, bytes, mask, data);
}

/* The common cases get loops of their own, with the operation and size folded in. */
void atomics_perform(const BlockState *block, const Site *site, char *const *bytes, WideMask mask, WideLanes *data) {
    size_t size = site->element_size;
    if (site->atomic == ATOMIC_MIN_S && size == 4) mask = settle_failures(ATOMIC_MIN_S, 4, bytes, mask, data);
    if (site->atomic == ATOMIC_MAX_S && size == 4) mask = settle_failures(ATOMIC_MAX_S, 4, bytes, mask, data);
    WideMask private = private_lanes(block, site->space, bytes, mask);
    if (site->atomic == ATOMIC_ADD && size == 4)
        update(ATOMIC_ADD, 4, private, bytes, mask, data);
    else if (site->atomic == ATOMIC_FADD && size == 4)
        update(ATOMIC_FADD, 4, private, bytes, mask, data);
    else if (size == 4)
        update(site->atomic, 4, private, bytes, mask, data);
    else if (size == 8)
        update(site->atomic, 8, private, bytes, mask, data);
    else
        update(site->atomic, 2, private, bytes, mask, data);
}
