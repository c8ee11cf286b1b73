/* One register of the vector unit that is being compiled for, and what C's operators on vectors leave out.
 * Signed sums wrap here. */
#pragma once

#include "routines/lane_loops.h"
#include "routines/vector_choice.h"

#include <immintrin.h>

#ifdef __AVX512F__
typedef __m512i Register;
#define INTRINSIC(name) _mm512_##name
#define BY_UNIT(avx2, avx512) (avx512)
#else
typedef __m256i Register;
#define INTRINSIC(name) _mm256_##name
#define BY_UNIT(avx2, avx512) (avx2)
#endif

enum { VECTOR_WORDS = sizeof(Register) / sizeof(uint32_t), WARP_VECTORS = WARP_LANES / VECTOR_WORDS };

#define VECTOR_OF(Element) Element __attribute__((vector_size(sizeof(Register))))
typedef VECTOR_OF(int16_t) Shorts;
typedef VECTOR_OF(int32_t) Ints;
typedef VECTOR_OF(uint32_t) Bits;
typedef VECTOR_OF(float) Floats;
typedef VECTOR_OF(double) Doubles;

/* A loop with a constant count, whose vectors should stay in registers. */
#define UNROLLED(index, count) _Pragma("GCC unroll 32") for (unsigned index = 0; index < (count); index++)
#define NOT_UNROLLED(index, count) _Pragma("GCC unroll 1") for (unsigned index = 0; index < (count); index++)

LANE_HELPER Ints *vectors_of(const Lanes *lanes) { return (Ints *)lanes->s32; }
LANE_HELPER Ints all_ints(int32_t x) { return (Ints)INTRINSIC(set1_epi32)(x); }
LANE_HELPER Shorts all_shorts(int16_t x) { return (Shorts)INTRINSIC(set1_epi16)(x); }

LANE_HELPER Ints positions(void) {
    Ints counted;
    UNROLLED(i, VECTOR_WORDS) counted[i] = (int32_t)i;
    return counted;
}

LANE_HELPER Ints min_ints(Ints x, Ints y) { return (Ints)INTRINSIC(min_epi32)((Register)x, (Register)y); }
LANE_HELPER Ints max_ints(Ints x, Ints y) { return (Ints)INTRINSIC(max_epi32)((Register)x, (Register)y); }
LANE_HELPER Ints abs_ints(Ints x) { return (Ints)INTRINSIC(abs_epi32)((Register)x); }
LANE_HELPER Shorts max_shorts(Shorts x, Shorts y) { return (Shorts)INTRINSIC(max_epi16)((Register)x, (Register)y); }

/* Toward zero. What is out of range gives INT32_MIN. */
LANE_HELPER Ints truncated(Floats x) { return (Ints)INTRINSIC(cvttps_epi32)(x); }
LANE_HELPER Floats to_floats(Ints x) { return __builtin_convertvector(x, Floats); }

/* All ones where `x` is negative. */
LANE_HELPER Ints sign_of(Ints x) { return x >> 31; }

/* `condition` is the result of a comparison. */
#define CHOOSE(condition, x, y) (((condition) & (x)) | (~(condition) & (y)))

LANE_HELPER bool any_negative(Ints x) {
    return BY_UNIT(_mm256_movemask_ps((__m256)x), _mm512_movepi32_mask((Register)x)) != 0;
}

/* The sums of the products of each word's two halves. */
LANE_HELPER Ints multiply_pairs(Ints x, Ints y) { return (Ints)INTRINSIC(madd_epi16)((Register)x, (Register)y); }

/* The four words at `index`, over and over. */
LANE_HELPER Ints repeat_four(const Ints *fours, unsigned index) {
    __m128i four = ((const __m128i *)fours)[index];
    return (Ints)BY_UNIT(_mm256_broadcastsi128_si256(four), _mm512_broadcast_i32x4(four));
}

/* Fills each four words with the one of them at `index`. */
LANE_HELPER Ints spread_in_fours(Ints x, unsigned index) {
    return (Ints)INTRINSIC(permutevar_ps)((Floats)x, (Register)all_ints((int32_t)index));
}

LANE_HELPER Doubles spread_doubles_in_fours(Doubles x, unsigned index) {
    Register sources = (Register)((positions() & ~6) + 2 * (int32_t)index);
    return (Doubles)BY_UNIT(_mm256_permutevar8x32_epi32((Register)x, sources),
                            _mm512_permutexvar_epi32(sources, (Register)x));
}

/* The words of the lanes that `sources` names. */
LANE_HELPER Ints words_from(const Lanes *lanes, Ints sources) {
    const Register *parts = (const Register *)lanes->s32;
#ifdef __AVX512F__
    return (Ints)_mm512_permutex2var_epi32(parts[0], (Register)sources, parts[1]);
#else
    Ints picked[WARP_VECTORS];
    UNROLLED(i, WARP_VECTORS) picked[i] = (Ints)_mm256_permutevar8x32_epi32(parts[i], (Register)sources);
    Ints odd = (sources & VECTOR_WORDS) != 0;
    return CHOOSE(sources >= 2 * VECTOR_WORDS, CHOOSE(odd, picked[3], picked[2]), CHOOSE(odd, picked[1], picked[0]));
#endif
}

/* Of the halves at the low ends of the words. */
LANE_HELPER Floats widen_halves(Ints words) {
#ifdef __AVX512F__
    return _mm512_cvtph_ps(_mm512_cvtepi32_epi16((Register)words));
#else
    Register halves = (Register)(words & UINT16_MAX);
    return _mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1)));
#endif
}

LANE_HELPER Floats to_floats_toward_zero(Ints x) {
#ifdef __AVX512F__
    return _mm512_cvt_roundepi32_ps((Register)x, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
#else
    Floats nearest = to_floats(x);
    return (Floats)((Ints)nearest + ((Bits)abs_ints(truncated(nearest)) > (Bits)abs_ints(x)));
#endif
}
