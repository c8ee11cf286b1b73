/* From coordinates to texels along one axis, in the fixed point that an H100 was measured to use.
 *
 * Every input gives indices inside the texture, or TEXEL_OUTSIDE, so idle lanes may hold anything. */
#pragma once

#include "routines/texture.h"
#include "routines/vectorized/vector.h"

#include <float.h>
#include <math.h>

enum { TEXEL_OUTSIDE = -1 };

/* A position has one bit more than a weight, to round by. Coordinates are cut off a margin outside the texture, which
 * is further than an offset reaches: in texels, or for normalised ones in sizes of the texture. */
enum { POSITION_BITS = WEIGHT_BITS + 1, MARGIN = 40, NORMALIZED_MARGIN = 16 };

typedef struct {
    int32_t size;
    AddressMode mode;
    int fraction_bits;   /* as in a Texture */
    const Ints *offsets; /* in texels; may be NULL */
} Axis;

/* The two texels that a filter blends, and the weight of the second. */
typedef struct {
    Ints index[2], weight;
} Neighbours;

/* Subnormals, NaNs and whatever is larger than `largest` count as 0. */
ALWAYS_INLINE Floats ordinary_or_zero(Floats x, float largest) {
    Bits above_least = ((Bits)x & INT32_MAX) - bits_of_float(FLT_MIN);
    return (Floats)((Ints)x & (above_least <= bits_of_float(largest) - bits_of_float(FLT_MIN)));
}

ALWAYS_INLINE Floats clamp_coordinate(Floats x, float low, float high) {
    return clamp_floats(ordinary_or_zero(x, INFINITY), low, high);
}

ALWAYS_INLINE Ints scale_normalized(Axis axis, Floats coordinates) {
    Floats near = ordinary_or_zero(coordinates, MAX_NORMALIZED);
    if (axis.mode == ADDRESS_WRAP || axis.mode == ADDRESS_MIRROR)
        near -= 2 * to_floats(truncated(near / 2));
    else
        near = clamp_coordinate(coordinates, -NORMALIZED_MARGIN, NORMALIZED_MARGIN);
    int low_bits = axis.fraction_bits - POSITION_BITS;
    Ints fixed = rounded_down(near * (float)(1 << axis.fraction_bits));
    return (fixed >> low_bits) * axis.size + (Ints)((Bits)((fixed & ((1 << low_bits) - 1)) * axis.size) >> low_bits);
}

ALWAYS_INLINE Ints axis_positions(Axis axis, Floats coordinates) {
    Ints at =
        axis.fraction_bits
            ? scale_normalized(axis, coordinates)
            : rounded_down(clamp_coordinate(coordinates, -MARGIN, (float)(axis.size + MARGIN)) * (1 << POSITION_BITS));
    return axis.offsets ? at + *axis.offsets * (1 << POSITION_BITS) : at;
}

ALWAYS_INLINE Ints modulo(Ints index, int32_t period) {
    return index - period * rounded_down((to_floats(index) + 0.5F) * (1 / (float)period));
}

ALWAYS_INLINE Ints inside_or_not(Ints index, int32_t size) { return index | ((Bits)index >= (uint32_t)size); }

ALWAYS_INLINE Ints apply_mode(Axis axis, Ints index) {
    if (axis.mode == ADDRESS_CLAMP) return clamp_ints(index, 0, axis.size - 1);
    if (axis.mode == ADDRESS_BORDER) return inside_or_not(index, axis.size);
    if (axis.mode == ADDRESS_WRAP) return modulo(index, axis.size);
    index = modulo(index, 2 * axis.size);
    return min_ints(index, 2 * axis.size - 1 - index);
}

ALWAYS_INLINE Ints axis_nearest(Axis axis, Floats coordinates) {
    /* The same, by a shorter way. A NaN becomes 0 here too. */
    if (axis.mode == ADDRESS_CLAMP && !axis.fraction_bits && !axis.offsets)
        return truncated(clamp_floats(coordinates, 0, (float)(axis.size - 1)));
    return apply_mode(axis, axis_positions(axis, coordinates) >> POSITION_BITS);
}

/* Leaves the address mode to the caller. */
ALWAYS_INLINE Neighbours axis_straddle(Axis axis, Floats coordinates) {
    Ints from_centre = (axis_positions(axis, coordinates) + (1 - WEIGHT_ONE)) >> 1, first = from_centre >> WEIGHT_BITS;
    return (Neighbours){{first, first + 1}, from_centre & (WEIGHT_ONE - 1)};
}

ALWAYS_INLINE Neighbours axis_neighbours(Axis axis, Floats coordinates) {
    Neighbours pair = axis_straddle(axis, coordinates);
    if (axis.mode == ADDRESS_CLAMP) pair.weight &= (Bits)pair.index[0] < (uint32_t)axis.size - 1;
    return (Neighbours){{apply_mode(axis, pair.index[0]), apply_mode(axis, pair.index[1])}, pair.weight};
}

/* A texel's index in its level, or TEXEL_OUTSIDE if any of the three is. */
ALWAYS_INLINE Ints texel_index(const TextureLevel *level, Ints x, Ints y, Ints z) {
    return (x + y * level->pitch + z * level->slice_pitch) | sign_of(x | y | z);
}
