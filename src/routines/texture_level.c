#include "routines/texture_level.h"

#include "routines/lane_loops.h"
#include "routines/texture_cube.h"

#include <float.h>
#include <math.h>

/* The hardware's stand-in for a square root. */
static float length_of(const float *v) {
    float x = fabsf(v[0]), y = fabsf(v[1]), z = fabsf(v[2]);
    float longest = fmaxf(fmaxf(x, y), z), shortest = fminf(fminf(x, y), z);
    return longest + (x + y + z - longest - shortest) * (11.0F / 32) + shortest / 4;
}

static float number_or_zero(float x) { return isnan(x) ? 0 : x; }

/* In sizes of the texture. The hardware takes gradients only in 1D and 2D; otherwise it is given a second point, and
 * measures the way to that. False if the way leaves a cube's face. */
static bool find_step(Geometry geometry, const Lanes *coordinates, const Lanes *gradient, unsigned lane, float *step) {
    float from[3] = {0}, to[3] = {0};
    for (unsigned axis = 0; axis < geometry_dimensions(geometry); axis++) {
        float start = geometry_dimensions(geometry) == 3 ? coordinates[axis].f32[lane] : 0;
        from[axis] = number_or_zero(start);
        to[axis] = number_or_zero(start + gradient[axis].f32[lane]);
        step[axis] = fabsf(from[axis]) > MAX_NORMALIZED ? INFINITY : to[axis] - from[axis];
    }
    return geometry != GEOMETRY_CUBE || cube_step(from, to, step);
}

static float longest_step(const Texture *texture, Geometry geometry, const Lanes *coordinates, const Lanes *gradients,
                          unsigned lane) {
    const float diagonal = 11.0F / 16;
    float steps[4][3] = {0}; /* along x, along y, and along both diagonals */
    bool has_diagonals = true;
    for (size_t i = 0; i < 2; i++)
        has_diagonals &=
            find_step(geometry, coordinates, gradients + i * geometry_dimensions(geometry), lane, steps[i]);
    for (unsigned axis = 0; axis < 3; axis++) {
        float size = (float)texture->levels[0].size[geometry == GEOMETRY_CUBE ? 0 : axis];
        float x = steps[0][axis] *= size, y = steps[1][axis] *= size;
        if (isinf(x) || isinf(y)) return FLT_MAX;
        steps[2][axis] = (x + y) * diagonal;
        steps[3][axis] = (x - y) * diagonal;
    }
    float longest = FLT_MIN;
    for (size_t i = 0; i < (has_diagonals ? 4 : 2); i++) longest = fmaxf(longest, length_of(steps[i]));
    return fminf(longest, FLT_MAX);
}

void level_from_gradients(const Texture *texture, Geometry geometry, const Lanes *coordinates, const Lanes *gradients,
                          Lanes *level) {
    EVERY_LANE(lane)
        level->s32[lane] =
            (int32_t)lrintf(log2f(longest_step(texture, geometry, coordinates, gradients, lane)) * WEIGHT_ONE);
}
