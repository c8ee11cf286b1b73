/* Loads for lanes whose addresses follow no fixed pattern, but lie near each other, as in resampling and butterflies.
 * Each register's worth of lanes picks from two vectors of memory, several times faster than a gather.
 * The registers of AVX2 are too short for that to pay. */
#pragma once

#include "codegen/lane_checks.h"

bool can_load_nearby(const Emitter *e, const Inst *inst);
/* Loads for the lanes that are near enough, and returns the others.  */
Val load_nearby(Emitter *e, Transfer *transfer, const Checked *checked);
