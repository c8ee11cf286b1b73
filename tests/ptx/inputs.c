#include "inputs.h"

#include "driver.h"

#include <string.h>

enum { EDGES = 32 };

static uint64_t seeded(unsigned slot, unsigned thread, unsigned draw) {
    return scramble((uint64_t)draw << 48 | (uint64_t)slot << 32 | thread);
}

static uint64_t ones(unsigned bits) { return bits ? UINT64_MAX >> (64 - bits) : 0; }

/* The first two operands run through all pairs of edge cases. -1 for the threads after those. */
static int edge_index(unsigned slot, unsigned thread) {
    if (thread >= EDGES * EDGES) return -1;
    if (slot < 2) return (int)((slot ? thread / EDGES : thread) % EDGES);
    return (int)(seeded(slot, thread, 0) % EDGES);
}

static uint64_t make_integer(const ValueClass *kind, unsigned slot, unsigned thread) {
    unsigned bits = kind->element_bits;
    uint64_t top = UINT64_C(1) << (bits - 1), middle = UINT64_C(1) << bits / 2;
    const uint64_t edges[EDGES / 2] = {0,    1,      2,      7,          31,         32,      0x7f,     0x80,
                                       0xff, 0x7fff, middle, middle - 1, middle / 2, top - 1, 0x800000, 0x1000001};
    int edge = edge_index(slot, thread);
    if (edge >= 0) return edge % 2 ? ~edges[edge / 2] : edges[edge / 2];
    uint64_t value = seeded(slot, thread, 1), style = seeded(slot, thread, 2);
    if (style & 1) value = (value & ones(bits)) >> (style >> 8) % bits;
    if (style % 16 == 3) value <<= (style >> 16) % bits;
    return style & 16 ? -value : value;
}

/* Shift amounts, positions and lengths. */
static uint64_t make_amount(const ValueClass *kind, unsigned slot, unsigned thread) {
    static const uint32_t large[] = {255, 256, 257, 288, 0x7fffffff, 0x80000000, 0xffffffe1, 0xffffffff};
    uint64_t draw = seeded(slot, thread, kind->bits);
    return draw % 16 ? (draw >> 8) % (draw & 16 ? 34 : 67) : large[(draw >> 8) % COUNT_OF(large)];
}

static uint64_t make_random(const ValueClass *kind, unsigned slot, unsigned thread) {
    return seeded(slot, thread, kind->bits);
}

/* A few warps agree throughout, for votes and matches. */
static uint64_t make_few(const ValueClass *kind, unsigned slot, unsigned thread) {
    return seeded(slot, thread & 64 ? thread : thread / 32, kind->bits) % 4 * 0x100000001;
}

typedef struct {
    int exponent;
    uint64_t fraction; /* from the top bit down */
} Magnitude;

static uint64_t assemble(const ValueClass *kind, bool negative, Magnitude size) {
    unsigned fraction_bits = kind->element_bits - 1 - kind->exponent_bits;
    int biased = MAX(0, MIN(size.exponent + (int)ones(kind->exponent_bits - 1), (int)ones(kind->exponent_bits)));
    return ((uint64_t)negative << kind->exponent_bits | (uint64_t)biased) << fraction_bits |
           size.fraction >> (64 - fraction_bits);
}

static Magnitude edge_magnitude(const ValueClass *kind, unsigned index) {
    int bias = (int)ones(kind->exponent_bits - 1);
    uint64_t last = UINT64_C(1) << (65 - kind->element_bits + kind->exponent_bits), first = UINT64_C(1) << 63;
    const Magnitude edges[EDGES / 2] = {{-bias, 0},
                                        {bias + 1, 0},
                                        {bias + 1, first | last},
                                        {0, 0},
                                        {-bias, last},
                                        {-bias, UINT64_MAX},
                                        {1 - bias, 0},
                                        {bias, UINT64_MAX},
                                        {0, last},
                                        {-1, UINT64_MAX},
                                        {-1, 0},
                                        {0, first},
                                        {1, first / 2},
                                        {MIN(31, bias), 0},
                                        {MIN(63, bias - 1), 0},
                                        {bias + 1, last}};
    return edges[index];
}

/* A thread's operands share a style, so that they meet: in cancellation, in ties, and at the ends of each format. */
static int styled_exponent(const ValueClass *kind, unsigned slot, unsigned thread) {
    static const int limits[] = {-150, -149, -140, -134, -127, -126, -25, -24, -20, -15, -14, 7, 15, 16, 127, 128};
    int bias = (int)ones(kind->exponent_bits - 1), draw = (int)(seeded(slot, thread, 3) >> 40);
    switch (thread % 8) {
    case 0: return draw % (2 * bias + 1) - bias;
    case 1: return draw % 3 - 1;
    case 2: return slot == 1 ? draw % 5 - 2 : draw % 3 - bias;
    case 3: return -(draw % (int)(kind->element_bits - kind->exponent_bits + 3)) * (slot > 0);
    case 4: return draw % MIN(66, bias + 1) - 1;
    case 5: return MAX(-bias, MIN(limits[draw % 16], bias));
    case 6: return (thread & 8 ? 1 : -1) * (slot < 2 ? bias / 2 + draw % 3 : bias - draw % 2);
    default: return draw % 13 - 6;
    }
}

static uint64_t make_float(const ValueClass *kind, unsigned slot, unsigned thread) {
    int edge = edge_index(slot, thread);
    if (edge >= 0) return assemble(kind, edge % 2, edge_magnitude(kind, (unsigned)edge / 2));
    uint64_t fraction = seeded(slot, thread, 4), style = seeded(slot, thread, 5);
    if (style & 1) fraction &= ~ones(63 - (unsigned)(style >> 8) % 26);
    if (style % 16 == 3) fraction = ~fraction;
    return assemble(kind, style & 16, (Magnitude){styled_exponent(kind, slot, thread), fraction});
}

/* Zeros, infinities and NaNs, for which even approximations have exact answers. */
static uint64_t make_special(const ValueClass *kind, unsigned slot, unsigned thread) {
    unsigned edge = (slot ? thread / 6 : thread) % 6;
    return assemble(kind, edge % 2, edge_magnitude(kind, edge / 2));
}

/* For matrices, where one infinity would hide a whole row. The spread of exponents grows from warp to warp. */
static uint64_t make_finite(const ValueClass *kind, unsigned slot, unsigned thread) {
    uint64_t draw = seeded(slot, thread, 6);
    int spread = 1 + (int)(thread / 32 % 16),
        lowest =
            thread / 32 % 64 < 56 ? -spread * 2 / 3 : -(int)ones(kind->exponent_bits - 1) / (thread & 32 ? 1 : 2) - 4;
    if (draw % 23 == 0) return 0;
    return assemble(kind, draw & 1, (Magnitude){lowest + (int)(draw >> 40) % spread, seeded(slot, thread, 7)});
}

/* Whole numbers, which grow from warp to warp until their sums are no longer exact. */
static uint64_t make_whole(const ValueClass *kind, unsigned slot, unsigned thread) {
    uint64_t draw = seeded(slot, thread, 9);
    unsigned most_bits = 1 + thread / 32 % (kind->element_bits == 32 && thread / 32 % 64 >= 32 ? 26 : 13);
    uint64_t size = draw >> 8 & ones(most_bits);
    if (!size) return (draw & 1) << (kind->element_bits - 1);
    int exponent = 63 - __builtin_clzll(size);
    return assemble(kind, draw & 1, (Magnitude){exponent, size << (63 - exponent) << 1});
}

/* Just under 2, where sums come closest to overflowing their adder. */
static uint64_t make_full(const ValueClass *kind, unsigned slot, unsigned thread) {
    return assemble(kind, false, (Magnitude){0, ~(seeded(slot, thread, 10) >> thread / 32 % 16)});
}

/* Which two of four columns a sparse matrix keeps, or for tf32 which one of two. */
static uint64_t make_metadata(const ValueClass *kind, unsigned slot, unsigned thread) {
    static const uint8_t choices[] = {4, 14, 8, 9, 12, 13};
    return choices[seeded(slot, thread, 8) % (kind->exponent_bits ? 2 : COUNT_OF(choices))];
}

static const ValueClass classes[] = {
    {"pred", 1, 0, 1, make_few},
    {"few32", 32, 0, 32, make_few},
    {"few64", 64, 0, 64, make_few},
    {"8", 16, 0, 8, make_integer},
    {"16", 16, 0, 16, make_integer},
    {"32", 32, 0, 32, make_integer},
    {"64", 64, 0, 64, make_integer},
    {"8x4", 32, 0, 8, make_integer},
    {"16x2", 32, 0, 16, make_integer},
    {"amount", 32, 0, 32, make_amount},
    {"random", 32, 0, 32, make_random},
    {"f16", 16, 5, 16, make_float},
    {"f16x2", 32, 5, 16, make_float},
    {"bf16", 16, 8, 16, make_float},
    {"bf16x2", 32, 8, 16, make_float},
    {"f32", 32, 8, 32, make_float},
    {"flushed", 32, 8, 32, make_float},
    {"f64", 64, 11, 64, make_float},
    {"specialf16", 16, 5, 16, make_special},
    {"specialbf16", 16, 8, 16, make_special},
    {"specialf32", 32, 8, 32, make_special},
    {"specialf64", 64, 11, 64, make_special},
    {"finitef16", 32, 5, 16, make_finite},
    {"finitebf16", 32, 8, 16, make_finite},
    {"finitef32", 32, 8, 32, make_finite},
    {"finitef64", 64, 11, 64, make_finite},
    {"wholef16", 32, 5, 16, make_whole},
    {"wholebf16", 32, 8, 16, make_whole},
    {"wholef32", 32, 8, 32, make_whole},
    {"fullf16", 32, 5, 16, make_full},
    {"fullf32", 32, 8, 32, make_full},
    {"pairs", 32, 0, 4, make_metadata},
    {"singles", 32, 8, 4, make_metadata},
};

const ValueClass *value_class(const char *name) {
    if (strchr("bsu", name[0]) && name[1] >= '0' && name[1] <= '9') name++;
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (strcmp(classes[i].name, name) == 0) return &classes[i];
    die("there is no class of values named %s", name);
}

uint64_t input_value(const ValueClass *kind, unsigned slot, unsigned thread) {
    uint64_t value = 0;
    for (unsigned i = 0; i < kind->bits / kind->element_bits; i++)
        value |= (kind->make(kind, slot + 64 * i, thread) & ones(kind->element_bits)) << i * kind->element_bits;
    return value;
}
