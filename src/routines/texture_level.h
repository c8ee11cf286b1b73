/* The level of detail that a pair of gradients asks for. It is within 2/256 of a level of what an H100 picks. */
#pragma once

#include "routines/texture.h"

/* In 256ths, before the bias. The gradients are dP/dx and then dP/dy, each as long as the coordinates. */
void level_from_gradients(const Texture *texture, Geometry geometry, const Lanes *coordinates, const Lanes *gradients,
                          Lanes *level);
