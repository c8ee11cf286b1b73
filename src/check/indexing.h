/* Works out how a kernel made a bad index from its thread's coordinates and its arguments. Each of these adds a note
 * and the help if it recognises the sum. Wrong steps through pitched memory are check/stride.h's. */
#pragma once

#include "check/stride.h"

/* For an access outside the allocation. */
bool diagnose_index(Finding *finding, const Grid *grid, const Allocation *allocation, const Sample *sample);
/* For two threads that use one element. */
bool diagnose_collision(Finding *finding, const Grid *grid, const Allocation *allocation, const Sample *sample,
                        const Witness *other);
