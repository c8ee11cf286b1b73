/* The choices that are made once for a whole kernel. */
#pragma once

#include "codegen/emitter.h"

/* Fills in the table, apart from its sites and slots, and chooses the schedule. */
void plan_kernel(Kernel *kernel, Variant variant);
/* The number of lanes in a warp. Needs the schedule. */
uint32_t plan_padding(const Kernel *kernel);
unsigned plan_width(const Kernel *kernel);
/* Chooses how to cut a warp into pieces. Needs closed loops. */
void plan_pieces(Kernel *kernel);
