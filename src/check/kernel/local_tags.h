/* Which bytes of each thread's local memory are defined. */
#pragma once

#include "check/launch/launch.h"

/* These do all that an access of defined values needs. For any other they return false, and local_tags_access must
 * follow. */
bool local_tags_try_load(Warp *warp, LaneMask mask, const uint32_t *offsets, unsigned size);
bool local_tags_try_store(Warp *warp, LaneMask mask, const uint32_t *offsets, unsigned size);
/* `stored` and `loaded` are as for tags_store and tags_load. */
void local_tags_access(const Request *request, LaneMask mask, const Lanes *stored, Lanes *loaded);
void local_tags_free(BlockState *block);
