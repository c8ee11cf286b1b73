/* An entry may be out of date, if its memory has been replaced. That costs only speed, and not for long. */
#include "gpu/engine/declined.h"

#include "base/util.h"

#include <string.h>

enum { ENTRY_BITS = 4, LIFETIME_NS = NANOSECONDS_PER_SECOND };

static _Thread_local Declined entries[1 << ENTRY_BITS];

static Declined *entry_for(const Copy *copy) {
    uint64_t mixed = (copy->dst.address + 3 * copy->src.address + copy->extent.width) * UINT64_C(0x9e3779b97f4a7c15);
    return &entries[mixed >> (64 - ENTRY_BITS)];
}

void declined_add(const Declined *declined) { *entry_for(&declined->copy) = *declined; }

const Declined *declined_find(const Copy *copy, Rest rest, uint64_t now) {
    const Declined *entry = entry_for(copy);
    bool holds =
        entry->rest == rest && now - entry->decided_at < LIFETIME_NS && memcmp(&entry->copy, copy, sizeof *copy) == 0;
    return holds ? entry : NULL;
}
