/* The copies that this thread has lately found not worth taking. Asking the driver about one again would cost a small
 * copy a few percent, and far more after a pause, when all that code has left the cache. */
#pragma once

#include "gpu/model/model.h"

typedef struct {
    Copy copy;
    Rest rest;
    uint64_t decided_at;
    uint64_t busy_ns; /* how long it keeps the bus busy; 0 if it does not cross it */
} Declined;

void declined_add(const Declined *declined);
/* NULL unless the same copy was declined a moment ago, after the same rest. */
const Declined *declined_find(const Copy *copy, Rest rest, uint64_t now);
