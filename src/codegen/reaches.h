/* A quicker check for scalar accesses in loops. Once a slot has shown how far a pointer argument's allocation reaches,
 * an index from that pointer is compared with that count. All accesses of one form share it, so it can stay in a
 * register. */
#pragma once

#include "codegen/run_groups.h"

typedef struct Reach Reach;

/* NULL if the group has no use for one. */
const Reach *reach_of(Emitter *e, const RunGroup *group);
Val reach_covers(Emitter *e, const Reach *reach, const RunGroup *group);
/* After the group's slot has led to `real`. */
void reach_learn(Emitter *e, const Reach *reach, const RunGroup *group, Val real);
Val reach_translate(Emitter *e, const Reach *reach, const RunGroup *group);
