/* How texture and surface instructions become routine calls. Every call's imm is a packed TextureOp, its first operand
 * is the 64-bit handle, and every other operand and result has 32 bits. [x] marks an operand that may be absent.
 *
 *   routine         instruction   operands after the handle                       results
 *   texture_read    tex           coordinates [layer] [level] [offsets]           4
 *   texture_gather  tld4          coordinates [layer] [offsets]                   4
 *   texture_query   txq           [level]                                         1
 *   surface_load    suld.b        coordinates [layer]                             the words
 *   surface_store   sust          coordinates [layer] the words
 *   surface_reduce  sured         coordinates [layer] the words
 *   surface_query   suq                                                           1
 *
 * There are geometry_dimensions coordinates, as many offsets, and for LEVEL_GRADIENTS as many of dPdx and then of dPdy.
 * The layer comes after them, although PTX writes it first. Texture results are floats or integers as the texture
 * says; the front end narrows them for .f16. The words are the accessed bytes in memory order, four to a word. */
#pragma once

#include "kernel/model.h"

typedef enum { GEOMETRY_1D, GEOMETRY_2D, GEOMETRY_3D, GEOMETRY_CUBE } Geometry;

static inline unsigned geometry_dimensions(Geometry geometry) { return geometry == GEOMETRY_CUBE ? 3 : geometry + 1; }

typedef enum { LEVEL_BASE, LEVEL_GIVEN, LEVEL_GRADIENTS } LevelMode;

/* What a surface access does out of range. */
typedef enum { BOUNDARY_TRAP, BOUNDARY_CLAMP, BOUNDARY_ZERO } Boundary;

typedef enum {
    QUERY_WIDTH,
    QUERY_HEIGHT,
    QUERY_DEPTH,
    QUERY_ARRAY_SIZE,
    QUERY_MIPMAP_LEVELS,
    QUERY_SAMPLES,
    QUERY_CHANNEL_DATA_TYPE,
    QUERY_CHANNEL_ORDER,
    QUERY_NORMALIZED_COORDS,
    QUERY_FILTER_MODE,
    QUERY_ADDRESS_MODE_0,
    QUERY_ADDRESS_MODE_1,
    QUERY_ADDRESS_MODE_2,
    QUERY_MEMORY_LAYOUT,
} TextureQuery;

typedef union {
    struct {
        Geometry geometry : 2;
        bool layered : 1;             /* .a1d, .a2d, .acube */
        bool integer_coordinates : 1; /* .s32, in tex */
        bool float_results : 1;       /* .f32, .f16 or .f16x2, in tex and tld4 */
        LevelMode level : 2;          /* LEVEL_GIVEN for txq.level too */
        bool has_offsets : 1;
        unsigned component : 2; /* tld4: r, g, b or a */
        TextureQuery query : 4;
        Boundary boundary : 2;
        unsigned size : 6;      /* bytes of a surface access: 1 to 32 */
        AtomicOp reduction : 4; /* sured */
        bool formatted : 1;     /* .p: x counts texels, and each word is a channel to convert */
    };
    uint64_t imm;
} TextureOp;
