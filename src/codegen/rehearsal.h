/* Works a varying address out at compile time, as if lane 0 had the grid's first thread and every unknown term were
 * zero. Other warps usually have the same pattern. */
#pragma once

#include "codegen/permuted.h"

/* False if it depends on too much that is unknown. `doubtful` says that an unknown term could change the pattern. */
bool rehearse_address(const Emitter *e, const Inst *address, Pattern *pattern, bool *doubtful);
