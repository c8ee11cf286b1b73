/* The level of detail that a pair of gradients asks for. It is within 2/256 of a level of what an H100 picks in 1D and
 * 2D. */
#pragma once

#include "routines/texture.h"

/* In 256ths, before the bias. The gradients are `count` of dP/dx, then as many of dP/dy, and are normalised. */
void level_from_gradients(const Texture *texture, const Lanes *gradients, unsigned count, Lanes *level);
