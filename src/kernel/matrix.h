/* Matrix fragments, and the routines `matrix_multiply` and `matrix_multiply_doubles`: D = A B + C, where A is m by k
 * and B is k by n.
 *
 * A register of A holds, over the warp, a tile of 8 rows: lane 4 r + i has the i-th quarter of row r. tile_place gives
 * the order of the tiles. B is the same for its transpose, except that its tiles go along k first. C and D have tiles
 * of 8 by 8 in the same order as A, so each lane has two elements of each.
 *
 * The operands are the members, the registers of A, B and C, and for a sparse A its metadata. There is one result for
 * each element of D that a lane has. Where D has halves, the results are 32-bit floats, to be rounded to nearest. */
#pragma once

#include "kernel/model.h"

enum { TILE_ROWS = 8, LANES_PER_ROW = 4, MAX_FLOAT_DEPTH = 32 };
#define TF32_BITS 0xffffe000U

typedef enum { MATRIX_A, MATRIX_B, MATRIX_C } MatrixRole;

typedef enum {
    ELEMENT_F16,
    ELEMENT_BF16,
    ELEMENT_TF32,
    ELEMENT_F32,
    ELEMENT_F64,
    ELEMENT_S32,
    ELEMENT_S8,
    ELEMENT_U8,
    ELEMENT_S4,
    ELEMENT_U4,
    ELEMENT_B1,
} MatrixElement;

static inline unsigned element_bits(MatrixElement element) {
    static const uint8_t bits[] = {16, 16, 32, 32, 64, 32, 8, 8, 4, 4, 1};
    return bits[element];
}

/* Registers have 32 bits, or 64 for doubles. */
static inline unsigned elements_per_register(MatrixElement element) { return MAX(32 / element_bits(element), 1); }

typedef union {
    struct {
        uint8_t m, n;
        uint16_t k; /* of B; a sparse A stores half as many columns */
        MatrixElement a : 4, b : 4, c : 4;
        bool half_result : 1;
        bool saturate : 1;
        bool and_bits : 1; /* single bits are combined by `and`, not by `xor` */
        bool sparse : 1;
        bool in_fours : 1;     /* wmma adds the products of tf32 four at a time */
        unsigned selector : 2; /* which lanes of each four hold the metadata */
        unsigned rounding : 2; /* of doubles, as in kernel/rounded.h */
        /* m8n8k4 on halves is four separate products, each by eight lanes, with layouts of its own. */
        bool a_by_columns : 1, b_by_rows : 1;
    };
    uint64_t imm;
} MatrixOp;

typedef struct {
    unsigned down, across;
} TilePlace;

/* Tiles of A, C and D come in bands of 16 rows. In a band they go down, and then across. */
static inline unsigned band_tiles(MatrixOp op) { return op.m > TILE_ROWS ? 2 : 1; }

static inline unsigned tile_index(MatrixOp op, unsigned tiles_across, TilePlace place) {
    return place.down / 2 * 2 * tiles_across + place.across * band_tiles(op) + place.down % 2;
}

static inline TilePlace tile_place(MatrixOp op, unsigned tiles_across, unsigned tile) {
    unsigned band = band_tiles(op);
    return (TilePlace){tile / (band * tiles_across) * band + tile % band, tile / band % tiles_across};
}

static inline unsigned tiles_along_k(MatrixOp op) { return op.k * element_bits(op.a) / (32 * LANES_PER_ROW); }

/* Sparse metadata places units of two bytes for floats and of one for integers. It takes so many lanes of each four. */
static inline unsigned sparse_unit_bits(MatrixOp op) { return element_bits(op.a) >= 16 ? 16 : 8; }
static inline unsigned metadata_lanes(MatrixOp op) { return op.k * element_bits(op.a) / sparse_unit_bits(op) / 16; }

/* How many products go into one sum of floats. */
static inline unsigned run_length(MatrixOp op) { return op.in_fours ? 4 : op.k; }

static inline bool is_four_products(MatrixOp op) { return op.a == ELEMENT_F16 && op.k == 4; }

/* How many elements of a matrix each lane holds. */
static inline unsigned fragment_elements(MatrixOp op, MatrixRole role) {
    unsigned sizes[] = {(unsigned)op.m * op.k >> op.sparse, (unsigned)op.k * op.n, (unsigned)op.m * op.n};
    return sizes[role] * (is_four_products(op) ? 4 : 1) / WARP_LANES;
}

static inline MatrixElement fragment_element(MatrixOp op, MatrixRole role) {
    MatrixElement elements[] = {op.a, op.b, op.c};
    return elements[role];
}

static inline unsigned fragment_registers(MatrixOp op, MatrixRole role) {
    return fragment_elements(op, role) * MIN(element_bits(fragment_element(op, role)), 32) / 32;
}
