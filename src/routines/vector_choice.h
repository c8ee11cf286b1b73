/* The files in vectorized/ are compiled twice, for AVX2 and for AVX-512. */
#pragma once

#include "kernel/routine.h"

extern __attribute__((visibility("hidden"))) bool routines_use_avx512;

/* VECTORIZED_ROUTINE(name) { ... } defines a routine there. The AVX2 build also exports the entry that picks one. */
#ifdef __AVX512F__
#define VECTORIZED_ROUTINE(name)                                                                                       \
    Routine name##_avx512;                                                                                             \
    void name##_avx512(ROUTINE_PARAMETERS)
#else
#define VECTORIZED_ROUTINE(name)                                                                                       \
    Routine name##_avx512, name##_avx2;                                                                                \
    ROUTINE(name) { (routines_use_avx512 ? name##_avx512 : name##_avx2)(warp, mask, imm, in, out); }                   \
    __attribute__((noinline)) void name##_avx2(ROUTINE_PARAMETERS)
#endif
