/* For loops over all lanes, written for the vectoriser. */
#pragma once

#include "base/bits.h"
#include "kernel/routine.h"

#include <string.h>

#define EVERY_LANE(lane) for (unsigned lane = 0; lane < WARP_LANES; lane++)

/* Becomes part of its caller, whose constants and vector registers it then shares. */
#define LANE_HELPER static inline __attribute__((always_inline))
