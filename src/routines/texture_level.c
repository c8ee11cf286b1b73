#include "routines/texture_level.h"

#include "routines/lane_loops.h"

#include <float.h>
#include <math.h>

/* The hardware's stand-in for a square root. */
static float length_of(const float *v) {
    float x = fabsf(v[0]), y = fabsf(v[1]), z = fabsf(v[2]);
    float longest = fmaxf(fmaxf(x, y), z), shortest = fminf(fminf(x, y), z);
    return longest + (x + y + z - longest - shortest) * (11.0F / 32) + shortest / 4;
}

void level_from_gradients(const Texture *texture, const Lanes *gradients, unsigned count, Lanes *level) {
    const float diagonal = 11.0F / 16;
    EVERY_LANE(lane) {
        float steps[4][3] = {0}; /* in texels: along x, along y, and along both diagonals */
        for (unsigned axis = 0; axis < count; axis++) {
            float size = (float)texture->levels[0].size[axis];
            steps[0][axis] = gradients[axis].f32[lane] * size;
            steps[1][axis] = gradients[count + axis].f32[lane] * size;
            steps[2][axis] = (steps[0][axis] + steps[1][axis]) * diagonal;
            steps[3][axis] = (steps[0][axis] - steps[1][axis]) * diagonal;
        }
        float longest = FLT_MIN;
        for (size_t i = 0; i < COUNT_OF(steps); i++) longest = fmaxf(longest, length_of(steps[i]));
        level->s32[lane] = (int32_t)lrintf(log2f(fminf(longest, FLT_MAX)) * WEIGHT_ONE);
    }
}
