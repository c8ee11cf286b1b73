/* Compares an array in shared memory with the block that uses it. Each of these adds a note and the help if it sees why
 * the two do not fit. */
#pragma once

#include "check/index/sample.h"

/* For an access outside the array. `region` is NULL for dynamic memory. */
bool diagnose_tile_overrun(Finding *finding, const Grid *grid, const Region *region, const Sample *sample);
/* For two threads that write one element. */
bool diagnose_tile_collision(Finding *finding, const Grid *grid, const Sample *sample, const Witness *other);
