/* The geometry of cubemaps. */
#pragma once

#include "routines/texture.h"

/* Picks each direction's face, adds it to the slice, and gives the normalised position on it. */
void cube_project(const Lanes direction[3], Lanes *slice, Lanes position[2]);
/* The way between two directions, in sizes of a face, with the neighbours of the first one's face unfolded beside it.
 * The way to the opposite face is infinite. Returns whether both are on one face. */
bool cube_step(const float from[3], const float to[3], float step[3]);

/* The four texels that a filter blends, which may lie just beyond their face. */
typedef struct {
    int32_t slice, x[2], y[2];
    int32_t weights[QUAD], indices[QUAD];
} CubeQuad;

/* Fills in the indices, with texels beyond an edge taken from the next face. There is none beyond a corner: its weight
 * goes to the other three. */
void cube_place_quad(const TextureLevel *level, CubeQuad *quad);
