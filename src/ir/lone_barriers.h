/* Finds the barriers that concern only a block's first warp, as the last ones of a reduction do: on both sides, as far
 * as the next barriers, nothing touches memory unless `threadIdx.x` is small. */
#pragma once

#include "ir/ir.h"

/* Sets IR_ONE_WARP. `lone` has the blocks that only that warp runs, by Block.index. */
void mark_lone_barriers(Func *fn, const bool *lone);
