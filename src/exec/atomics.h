/* Atomic operations for the lanes of a warp, in lane order. */
#pragma once

#include "kernel/abi.h"

/* `data` has the operands, and the first gets the old values. `mask` is not empty. */
void atomics_perform(const BlockState *block, const Site *site, char *const *bytes, WideMask mask, WideLanes *data);
