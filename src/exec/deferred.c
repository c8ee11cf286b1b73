#include "exec/deferred.h"

#include "exec/atomics.h"
#include "exec/updates.h"

/* Direct-mapped by address. `order` lists the entries in use. */
struct DeferredTable {
    struct Entry {
        char *at;
        uint64_t operand;
    } entries[DEFERRED_ENTRIES];
    const Site *sites[DEFERRED_ENTRIES];
    uint16_t order[DEFERRED_ENTRIES];
};

void deferred_begin(Deferred *deferred, bool wanted) {
    deferred->stopped = !wanted;
    deferred->use_count = 0;
    deferred->strain = 0;
    if (wanted && !deferred->table) deferred->table = must_alloc(sizeof *deferred->table);
}

static void settle(const struct DeferredTable *table, size_t index) {
    WideLanes operand;
    operand.u64[0] = table->entries[index].operand;
    atomics_perform(table->sites[index], &table->entries[index].at, 1, &operand);
}

void deferred_stop(Deferred *deferred) {
    deferred->stopped = true;
    for (uint32_t i = 0; i < deferred->pending; i++) {
        settle(deferred->table, deferred->table->order[i]);
        deferred->table->entries[deferred->table->order[i]].at = NULL;
    }
    deferred->pending = 0;
}

static bool same_update(const Site *a, const Site *b) {
    return a && b ? a->atomic == b->atomic && a->element_size == b->element_size : a == b;
}

void deferred_note_use(Deferred *deferred, uint64_t start, const Site *site) {
    if (deferred->stopped) return;
    unsigned i = 0;
    while (i < deferred->use_count && deferred->uses[i].start != start) i++;
    if (i == MAX_USES || (i < deferred->use_count && !same_update(deferred->uses[i].site, site))) {
        deferred_stop(deferred);
    } else if (i == deferred->use_count) {
        deferred->uses[i].start = start;
        deferred->uses[deferred->use_count++].site = site;
    }
}

/* Returns the number of entries that had to make way. */
ALWAYS_INLINE unsigned add_updates(AtomicOp op, size_t size, Deferred *deferred, const Site *site, char *const *bytes,
                                   WideMask mask, const WideLanes *data) {
    struct DeferredTable *table = deferred->table;
    unsigned evicted = 0;
    FOR_EACH_WIDE_LANE(lane, mask) {
        size_t index = (uintptr_t)bytes[lane] / size % DEFERRED_ENTRIES;
        struct Entry *entry = &table->entries[index];
        if (LIKELY(entry->at == bytes[lane])) {
            entry->operand = updated(op, size, true, entry->operand, data, lane);
            continue;
        }
        if (entry->at)
            settle(table, index), evicted++;
        else
            table->order[deferred->pending++] = (uint16_t)index;
        *entry = (struct Entry){bytes[lane], read_bits((const char *)data + lane * size, size)};
        table->sites[index] = site;
    }
    return evicted;
}

void deferred_add(Deferred *deferred, const Site *site, char *const *bytes, WideMask mask, const WideLanes *data) {
    unsigned evicted = site->element_size == 8      ? add_updates(site->atomic, 8, deferred, site, bytes, mask, data)
                       : site->atomic == ATOMIC_ADD ? add_updates(ATOMIC_ADD, 4, deferred, site, bytes, mask, data)
                                                    : add_updates(site->atomic, 4, deferred, site, bytes, mask, data);
    /* With more addresses than entries the table is only in the way. */
    deferred->strain = MAX(deferred->strain + 2 * (int)evicted - __builtin_popcountll(mask), 0);
    if (deferred->strain > DEFERRED_ENTRIES) deferred_stop(deferred);
}
