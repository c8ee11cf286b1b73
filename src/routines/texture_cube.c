#include "routines/texture_cube.h"

#include "routines/lane_loops.h"

#include <math.h>

/* A face's normal, and the directions in which its x and y grow: each an axis and a sign. */
typedef struct {
    struct {
        int axis, sign;
    } normal, along[2];
} Face;

static const Face faces[CUBE_FACES] = {
    {{0, 1}, {{2, -1}, {1, -1}}}, {{0, -1}, {{2, 1}, {1, -1}}}, {{1, 1}, {{0, 1}, {2, 1}}},
    {{1, -1}, {{0, 1}, {2, -1}}}, {{2, 1}, {{0, 1}, {1, -1}}},  {{2, -1}, {{0, -1}, {1, -1}}},
};

ALWAYS_INLINE int face_of(float x, float y, float z) {
    if (fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y)) return 4 + (z < 0);
    return fabsf(y) >= fabsf(x) ? 2 + (y < 0) : x < 0;
}

/* The hardware forms each position between 1 and 2, which leaves it 23 bits. */
FOR_EACH_VECTOR_UNIT static void project(const Lanes direction[3], Lanes *restrict slice, Lanes *restrict position) {
    const float *xs = direction[0].f32, *ys = direction[1].f32, *zs = direction[2].f32;
    EVERY_LANE(lane) {
        const float at[3] = {xs[lane], ys[lane], zs[lane]};
        int face = face_of(at[0], at[1], at[2]);
        float distance = MAX(MAX(fabsf(at[0]), fabsf(at[1])), fabsf(at[2]));
        float scale = distance > 0 ? 0.5F / distance : 0;
        for (int i = 0; i < 2; i++) {
            float along = 0;
            for (int f = 0; f < CUBE_FACES; f++)
                along = face == f ? (float)faces[f].along[i].sign * at[faces[f].along[i].axis] : along;
            position[i].f32[lane] = (along * scale + 1.5F) - 1;
        }
        slice->s32[lane] = slice->s32[lane] * CUBE_FACES + face;
    }
}

void cube_project(const Lanes direction[3], Lanes *slice, Lanes position[2]) { project(direction, slice, position); }

/* Moves a direction onto the cube whose faces are 1 from its middle, and returns its face. */
static const Face *onto_cube(const float direction[3], float at[3]) {
    const Face *face = &faces[face_of(direction[0], direction[1], direction[2])];
    for (int i = 0; i < 3; i++) at[i] = direction[i] / fabsf(direction[face->normal.axis]);
    return face;
}

bool cube_step(const float from[3], const float to[3], float step[3]) {
    float start[3], end[3];
    const Face *face = onto_cube(from, start), *other = onto_cube(to, end);
    int axis = face->normal.axis;
    if (other != face) end[other->normal.axis] *= other->normal.axis == axis ? INFINITY : 2 - start[axis] * end[axis];
    for (int i = 0; i < 3; i++) step[i] = i == axis && !isinf(end[i]) ? 0 : (end[i] - start[i]) / 2;
    return other == face;
}

/* Takes a texel just beyond one edge of its face round that edge. Centres are at odd or even whole numbers of half
 * texels from the middle of the cube. */
static int32_t index_on_cube(const TextureLevel *level, int32_t slice, int32_t x, int32_t y) {
    int32_t size = level->size[0], texel[2] = {x, y}, centre[3];
    const Face *face = &faces[slice % CUBE_FACES];
    if (MIN(x, y) < 0 || MAX(x, y) >= size) {
        centre[face->normal.axis] = face->normal.sign * (size - 1);
        for (int i = 0; i < 2; i++) centre[face->along[i].axis] = face->along[i].sign * (2 * texel[i] + 1 - size);
        face = &faces[face_of((float)centre[0], (float)centre[1], (float)centre[2])];
        for (int i = 0; i < 2; i++) texel[i] = (face->along[i].sign * centre[face->along[i].axis] + size - 1) / 2;
    }
    return texel[0] + texel[1] * level->pitch +
           (slice - slice % CUBE_FACES + (int32_t)(face - faces)) * level->slice_pitch;
}

static void share_out_corner(int32_t weights[QUAD], unsigned corner) {
    int32_t weight = weights[corner], third = (weight + 1) / 3;
    weights[corner] = 0;
    weights[corner ^ 1] += third;
    weights[corner ^ 2] += third;
    weights[corner ^ 3] += weight - 2 * third;
}

void cube_place_quad(const TextureLevel *level, CubeQuad *quad) {
    int32_t size = level->size[0];
    for (unsigned i = 0; i < QUAD; i++) {
        int32_t column = MIN(MAX(quad->x[i % 2], -1), size), row = MIN(MAX(quad->y[i / 2], -1), size);
        if ((column < 0 || column == size) && (row < 0 || row == size)) {
            share_out_corner(quad->weights, i);
            row = row < 0 ? 0 : size - 1;
        }
        quad->indices[i] = index_on_cube(level, quad->slice, column, row);
    }
}
