/* tex and tld4. Each stage works on all lanes at once, and chooses by format and mode outside its loops. */
#include "routines/texture_read.h"

#include <stdio.h>

static const Words zeros;

/* Stops the kernel if one of `lanes` reads past the allocation, and keeps the other lanes from doing so. */
static void check_backing(Warp *warp, LaneMask lanes, const Texture *texture, Words *index) {
    unsigned size = texel_size(texture->format);
    EVERY_LANE(lane) {
        if (index->s[lane] < 0 || index->u[lane] < texture->backed_texels) continue;
        uint64_t address = texture->levels[0].address + (uint64_t)index->u[lane] * size;
        if (lanes >> lane & 1)
            warp_fault(warp, lane,
                       &(Fault){.kind = FAULT_BAD_ADDRESS, .space = SPACE_GLOBAL, .address = address, .size = size});
        index->s[lane] = 0;
    }
}

static _Noreturn void refuse_unimplemented(const Read *read, const char *what) {
    Fault fault = {.kind = FAULT_UNIMPLEMENTED};
    snprintf(fault.detail, sizeof fault.detail, "%s", what);
    warp_fault(read->warp, first_lane(read->lanes), &fault);
}

LANE_HELPER Axis axis_of(const Read *read, const TextureLevel *level, unsigned axis) {
    return (Axis){level->size[axis], read->texture->modes[axis], read->texture->fraction_bits, read->offsets[axis]};
}

LANE_HELPER void fetch(const Read *read, const TextureLevel *level, Words *index, Texels *texels) {
    if (UNLIKELY(read->texture->backed_texels != UINT32_MAX))
        check_backing(read->warp, read->lanes, read->texture, index);
    fetch_texels(level, read->format, read->border, index, texels);
}

LANE_HELPER void fetch_nearest(const Read *read, const TextureLevel *level, Texels *texels) {
    Words at[3], index;
    for (unsigned axis = 0; axis < 2U + read->is_volume; axis++)
        axis_nearest(axis_of(read, level, axis), read->coordinates[axis], &at[axis]);
    texel_indices(level, &at[0], &at[1], read->is_volume ? &at[2] : read->slice, &index);
    fetch(read, level, &index, texels);
}

LANE_HELPER void decode(TexelFormat format, Texels *texels) {
    if (format.bits == 32) return;
    for (unsigned c = 0; c < format.channels; c++)
        decode_channel(channel_kind(format, c), format.bits, &texels->channel[c], &texels->channel[c]);
}

/* Integer coordinates ignore the sampler, and give 0 outside. */
LANE_HELPER void read_integer(const Read *read, Texels *texels) {
    const TextureLevel *level = &read->texture->levels[0];
    Words at[3], index;
    for (unsigned axis = 0; axis < 2U + read->is_volume; axis++) {
        memcpy(&at[axis], read->coordinates[axis], sizeof at[axis]);
        if (read->offsets[axis])
            EVERY_LANE(lane) at[axis].u[lane] += (uint32_t)read->offsets[axis][lane];
        apply_mode((Axis){.size = level->size[axis], .mode = ADDRESS_BORDER}, at[axis].s);
    }
    texel_indices(level, &at[0], &at[1], read->is_volume ? &at[2] : read->slice, &index);
    fetch(read, level, &index, texels);
    decode(read->format, texels);
}

/* The texels around each lane's position, in one level. Without filtering, both neighbours are the nearest texel. */
LANE_HELPER void find_neighbours(const Read *read, const TextureLevel *level, bool filtered, Neighbours pairs[3]) {
    for (unsigned i = 0; i < 2U + read->is_volume; i++) {
        Axis axis = axis_of(read, level, i);
        if (!filtered) {
            axis_nearest(axis, read->coordinates[i], &pairs[i].index[0]);
            pairs[i].index[1] = pairs[i].index[0];
            pairs[i].weight = zeros;
        } else if (read->is_seamless) {
            axis_straddle(axis, read->coordinates[i], &pairs[i]);
        } else {
            axis_neighbours(axis, read->coordinates[i], &pairs[i]);
        }
    }
}

LANE_HELPER void fetch_quad(const Read *read, const TextureLevel *level, const Neighbours pairs[2], const Words *slice,
                            Words weights[QUAD], Texels texels[QUAD]) {
    Words index[QUAD];
    if (read->is_seamless) cube_seamless_quad(level, slice, &pairs[0], &pairs[1], index, weights);
#pragma GCC unroll 4
    for (unsigned i = 0; i < QUAD; i++) {
        if (!read->is_seamless) texel_indices(level, &pairs[0].index[i % 2], &pairs[1].index[i / 2], slice, &index[i]);
        fetch(read, level, &index[i], &texels[i]);
    }
}

/* Adds one level's part, which weighs `total`, to each channel's blend. */
LANE_HELPER void blend_level(const Read *read, const TextureLevel *level, const Words *total, bool is_first,
                             Blend blends[4]) {
    TexelFormat format = read->format;
    Neighbours pairs[3];
    find_neighbours(read, level, read->texture->filtered, pairs);
    Words totals[2] = {*total};
    if (read->is_volume)
        EVERY_LANE(lane) {
            totals[1].s[lane] = share_of(total->s[lane], pairs[2].weight.s[lane]);
            totals[0].s[lane] -= totals[1].s[lane];
        }
    for (unsigned z = 0; z < 1U + read->is_volume; z++) {
        Words weights[QUAD];
        Texels texels[QUAD];
        quad_weights(&totals[z], &pairs[0].weight, &pairs[1].weight, weights);
        fetch_quad(read, level, pairs, read->is_volume ? &pairs[2].index[z] : read->slice, weights, texels);
        for (unsigned c = 0; c < format.channels; c++)
            blend_quad(&blends[c], is_first && z == 0, format, c, texels, weights);
    }
}

/* Reads `level`, blended with the next by `further` if that is not NULL. */
LANE_HELPER void read_levels(const Read *read, const TextureLevel *level, const Words *further, Texels *result) {
    TexelFormat format = read->format;
    if (!read->texture->filtered && !further) {
        fetch_nearest(read, level, result);
        decode(format, result);
        return;
    }
    Words nearer;
    EVERY_LANE(lane) nearer.s[lane] = WEIGHT_ONE - (further ? further : &zeros)->s[lane];
    Blend blends[4];
    for (unsigned i = 0; i < (further ? 2 : 1); i++)
        blend_level(read, level + i, i ? further : &nearer, i == 0, blends);
    for (unsigned c = 0; c < format.channels; c++) blend_finish(&blends[c], format, c, &result->channel[c]);
}

LANE_HELPER void read_gather(const Read *read, unsigned component, Texels *result) {
    static const unsigned order[QUAD] = {2, 3, 1, 0};
    TexelFormat format = read->format;
    Neighbours pairs[3];
    Words weights[QUAD] = {0};
    Texels texels[QUAD];
    find_neighbours(read, read->texture->levels, true, pairs);
    fetch_quad(read, read->texture->levels, pairs, read->slice, weights, texels);
    for (unsigned i = 0; i < QUAD; i++)
        decode_gathered(format, component, &texels[order[i]].channel[component], &result->channel[i]);
}

/* Stores the first `count` results for some lanes. The others are 0. */
LANE_HELPER void deliver(const Texels *result, unsigned count, LaneMask lanes, bool keep_others, Lanes *out) {
    for (unsigned c = 0; c < 4; c++) {
        const Words *values = c < count ? &result->channel[c] : &zeros;
        if (keep_others)
            EVERY_LANE(lane) out[c].u32[lane] = lanes >> lane & 1 ? values->u[lane] : out[c].u32[lane];
        else
            memcpy(out[c].u32, values, sizeof *values);
    }
}

/* What a Read points to, where that is not an operand itself. */
typedef struct {
    Words slice, position[2];
    const float *direction[3];
    const Lanes *level_operands;
} Derived;

/* A texture of another kind than the instruction's reads as 0. A 1D array is a 2D one of one row. */
LANE_HELPER bool op_fits(TextureOp op, const Texture *texture) {
    if (texture->is_buffer != (op.integer_coordinates && op.geometry == GEOMETRY_1D && !op.layered)) return false;
    return texture->levels[0].bytes && MAX(op.geometry, GEOMETRY_2D) == MAX(texture->geometry, GEOMETRY_2D);
}

LANE_HELPER const uint32_t *border_of(const Texture *texture) {
    const AddressMode *modes = texture->modes;
    return modes[0] == ADDRESS_BORDER || modes[1] == ADDRESS_BORDER || modes[2] == ADDRESS_BORDER ? texture->border
                                                                                                  : NULL;
}

LANE_HELPER void take_operands(Read *read, TextureOp op, const Lanes *in, Derived *derived) {
    const Texture *texture = read->texture;
    read->format = texture->format;
    unsigned dimensions = geometry_dimensions(op.geometry);
    const Lanes *next = in + 1;
    for (unsigned axis = 0; axis < 3; axis++)
        derived->direction[axis] = read->coordinates[axis] = axis < dimensions ? next++->f32 : zeros.f;
    read->slice = &zeros;
    if (op.layered || op.geometry == GEOMETRY_CUBE) {
        uint32_t last = op.layered ? MAX(texture->layers, 1) - 1 : 0;
        const uint32_t *layers = op.layered ? next++->u32 : zeros.u;
        EVERY_LANE(lane) derived->slice.u[lane] = MIN(layers[lane], last);
        read->slice = &derived->slice;
    }
    derived->level_operands = next;
    next += op.level == LEVEL_GRADIENTS ? 2 * dimensions : op.level == LEVEL_GIVEN;
    for (unsigned axis = 0; axis < 3; axis++)
        read->offsets[axis] = op.has_offsets && axis < dimensions ? next++->s32 : NULL;
    if (op.has_depth) refuse_unimplemented(read, "a texture read with a depth comparison");
    if (op.geometry == GEOMETRY_CUBE) {
        cube_project(derived->direction, &derived->slice, derived->position);
        for (unsigned axis = 0; axis < 2; axis++) read->coordinates[axis] = derived->position[axis].f;
    }
    read->is_volume = op.geometry == GEOMETRY_3D;
    read->is_seamless = op.geometry == GEOMETRY_CUBE && texture->seamless;
    read->border = border_of(texture);
    if (op.integer_coordinates) read->border = zeros.u;
}

static void level_by_gradients(const Read *read, TextureOp op, const Derived *derived, Words *level) {
    if (read->texture->anisotropic) refuse_unimplemented(read, "anisotropic filtering");
    unsigned count = op.geometry == GEOMETRY_CUBE ? 2 : geometry_dimensions(op.geometry);
    Words on_face[4];
    const float *gradients[6];
    for (unsigned i = 0; i < 2 * count; i++)
        gradients[i] = op.geometry == GEOMETRY_CUBE ? on_face[i].f : derived->level_operands[i].f32;
    if (op.geometry == GEOMETRY_CUBE)
        for (unsigned i = 0; i < 2; i++)
            cube_project_change(derived->direction, derived->level_operands + 3 * i, on_face + 2 * i);
    level_from_gradients(read->texture, gradients, count, level);
}

/* In 256ths, within the texture's levels. */
LANE_HELPER void choose_levels(const Read *read, TextureOp op, const Derived *derived, Words *level) {
    const Texture *texture = read->texture;
    const float *given = op.level == LEVEL_GIVEN ? derived->level_operands->f32 : zeros.f;
    if (op.level == LEVEL_GRADIENTS)
        level_by_gradients(read, op, derived, level);
    else
        EVERY_LANE(lane)
            level->s[lane] = (int32_t)floorf(clamp_coordinate(given[lane], -WEIGHT_ONE, WEIGHT_ONE) * WEIGHT_ONE);
    EVERY_LANE(lane)
        level->s[lane] = clamp_int(level->s[lane] + texture->level_bias, texture->lowest_level, texture->highest_level);
    if (!texture->between_levels)
        EVERY_LANE(lane) level->s[lane] = (level->s[lane] + WEIGHT_ONE / 2) & -WEIGHT_ONE;
}

/* Takes the lanes that share a level out of `waiting`, and gives that level. */
LANE_HELPER unsigned next_level(const Words *levels, LaneMask *waiting, LaneMask *lanes, Words *further) {
    int32_t level = levels->s[first_lane(*waiting)] >> WEIGHT_BITS;
    LaneMask same = 0;
    EVERY_LANE(lane) {
        same |= (LaneMask)(levels->s[lane] >> WEIGHT_BITS == level) << lane;
        further->s[lane] = levels->s[lane] & (WEIGHT_ONE - 1);
    }
    *lanes = *waiting & same;
    *waiting &= ~same;
    return (unsigned)level;
}

LANE_HELPER void read_sampled(Read *read, TextureOp op, const Derived *derived, LaneMask mask, Lanes *out) {
    const Texture *texture = read->texture;
    Words levels, further;
    bool has_levels = texture->level_count > 1;
    if (has_levels) choose_levels(read, op, derived, &levels);
    LaneMask waiting = has_levels ? read->lanes : 0;
    do {
        unsigned level = has_levels ? next_level(&levels, &waiting, &read->lanes, &further) : 0;
        bool blends = texture->between_levels && level + 1 < texture->level_count;
        Texels result;
        read_levels(read, &texture->levels[level], blends ? &further : NULL, &result);
        deliver(&result, texture->format.channels, read->lanes, read->lanes != mask, out);
    } while (waiting);
}

FOR_EACH_VECTOR_UNIT static void read_any(Read *read, TextureOp op, LaneMask mask, const Lanes *in, Lanes *out) {
    Derived derived;
    take_operands(read, op, in, &derived);
    bool fits = op_fits(op, read->texture);
    if (fits && !op.integer_coordinates) {
        read_sampled(read, op, &derived, mask, out);
        return;
    }
    Texels result;
    if (fits) read_integer(read, &result);
    deliver(&result, fits ? read->format.channels : 0, read->lanes, read->lanes != mask, out);
}

/* The commonest reads find their texels in one pass: tex1Dfetch, and the nearest texel of a clamped image. */
LANE_HELPER bool find_directly(const Texture *texture, uint64_t imm, const Lanes *in, Words *index) {
    const TextureLevel *level = texture->levels;
    if (texture->backed_texels != UINT32_MAX || !level->bytes) return false;
    if (texture->is_buffer) {
        uint32_t width = (uint32_t)level->size[0];
        EVERY_LANE(lane) index->s[lane] = in[1].u32[lane] < width ? in[1].s32[lane] : TEXEL_OUTSIDE;
        return imm == (TextureOp){.geometry = GEOMETRY_1D, .integer_coordinates = true}.imm;
    }
    if (imm != (TextureOp){.geometry = GEOMETRY_2D}.imm || texture->geometry != GEOMETRY_2D || texture->filtered ||
        texture->fraction_bits || texture->modes[0] != ADDRESS_CLAMP || texture->modes[1] != ADDRESS_CLAMP)
        return false;
    float last_x = (float)(level->size[0] - 1), last_y = (float)(level->size[1] - 1);
    int32_t pitch = level->pitch;
    EVERY_LANE(lane)
        index->s[lane] =
            (int32_t)MIN(MAX(in[1].f32[lane], 0), last_x) + (int32_t)MIN(MAX(in[2].f32[lane], 0), last_y) * pitch;
    return true;
}

LANE_HELPER void read_directly(const Texture *texture, TexelFormat format, const Words *index, Lanes *out) {
    Texels result;
    fetch_texels(texture->levels, format, texture->is_buffer ? zeros.u : NULL, index, &result);
    decode(format, &result);
    deliver(&result, format.channels, ALL_LANES, false, out);
}

LANE_HELPER bool is_float_image(const Texture *texture, uint64_t imm) {
    return imm == (TextureOp){.geometry = GEOMETRY_2D}.imm && texture->geometry == GEOMETRY_2D &&
           texture->level_count == 1 && texture->levels->bytes && texture->format.kind == CHANNEL_FLOAT &&
           texture->format.bits == 32 && texture->format.channels == 1;
}

/* read_any for tex2D<float>, with all that this settles given as constants. */
FOR_EACH_VECTOR_UNIT static void read_float_image(Warp *warp, LaneMask lanes, const Texture *texture, const Lanes *in,
                                                  Lanes *out) {
    const Read read = {.warp = warp,
                       .lanes = lanes,
                       .texture = texture,
                       .format = {CHANNEL_FLOAT, 32, 1},
                       .border = border_of(texture),
                       .coordinates = {in[1].f32, in[2].f32},
                       .slice = &zeros};
    Texels result;
    read_levels(&read, texture->levels, NULL, &result);
    deliver(&result, 1, lanes, false, out);
}

/* A read gives the texture's own type, whatever the instruction expects. */
LANE_HELPER uint64_t of_any_type(uint64_t imm) { return imm & ~(TextureOp){.float_results = true}.imm; }

VECTOR_ROUTINE(texture_read) {
    imm = of_any_type(imm);
    for (LaneMask waiting = mask, lanes; waiting;) {
        const Texture *texture = texture_for_lanes(warp, &in[0], false, &waiting, &lanes);
        Words index;
        bool is_direct = lanes == mask && find_directly(texture, imm, in, &index);
        if (is_direct && texture->format.bits == 32 &&
            texture->format.channels == 1) /* a constant format leaves no branches */
            read_directly(texture, (TexelFormat){CHANNEL_UNSIGNED, 32, 1}, &index, out);
        else if (is_direct)
            read_directly(texture, texture->format, &index, out);
        else if (lanes == mask && is_float_image(texture, imm))
            read_float_image(warp, lanes, texture, in, out);
        else
            read_any(&(Read){.warp = warp, .lanes = lanes, .texture = texture}, (TextureOp){.imm = imm}, mask, in, out);
    }
}

VECTOR_ROUTINE(texture_gather) {
    TextureOp op = {.imm = imm};
    for (LaneMask waiting = mask; waiting;) {
        Read read = {.warp = warp};
        read.texture = texture_for_lanes(warp, &in[0], false, &waiting, &read.lanes);
        Derived derived;
        take_operands(&read, op, in, &derived);
        bool fits = op_fits(op, read.texture) && op.component < read.format.channels;
        Texels result;
        if (fits) read_gather(&read, op.component, &result);
        deliver(&result, fits ? QUAD : 0, read.lanes, read.lanes != mask, out);
    }
}
