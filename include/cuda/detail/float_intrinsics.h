/* Floating-point intrinsics: arithmetic and conversions with a chosen rounding, and the fast approximations. */
#pragma once

#include "instruction.h"

#define __HEDDLE_CAST(name, To, From)                                                                                  \
    static __HEDDLE_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }

/* clang-format off */
/* `mode` is the rounding as CUDA names it, and `ptx` as PTX does. */
#define __HEDDLE_ROUNDED_FLOAT(letter, name, fma, T, mode, ptx)                                                        \
    __HEDDLE_INSTRUCTION2(__##letter##add_##mode, "add." ptx "." #T, T, T)                                             \
    __HEDDLE_INSTRUCTION2(__##letter##sub_##mode, "sub." ptx "." #T, T, T)                                             \
    __HEDDLE_INSTRUCTION2(__##letter##mul_##mode, "mul." ptx "." #T, T, T)                                             \
    __HEDDLE_INSTRUCTION2(__##letter##div_##mode, "div." ptx "." #T, T, T)                                             \
    __HEDDLE_INSTRUCTION1(__##letter##rcp_##mode, "rcp." ptx "." #T, T, T)                                             \
    __HEDDLE_INSTRUCTION1(__##letter##sqrt_##mode, "sqrt." ptx "." #T, T, T)                                           \
    __HEDDLE_INSTRUCTION3(__##fma##_##mode, "fma." ptx "." #T, T, T)                                                   \
    __HEDDLE_ROUNDED_INTEGER(name, T, int, s32, mode, ptx) __HEDDLE_ROUNDED_INTEGER(name, T, uint, u32, mode, ptx)     \
    __HEDDLE_ROUNDED_INTEGER(name, T, ll, s64, mode, ptx) __HEDDLE_ROUNDED_INTEGER(name, T, ull, u64, mode, ptx)

#define __HEDDLE_ROUNDED_INTEGER(name, T, integer, I, mode, ptx)                                                       \
    __HEDDLE_INSTRUCTION1(__##name##2##integer##_##mode, "cvt." ptx "i." #I "." #T, I, T)                              \
    __HEDDLE_INSTRUCTION1(__##integer##2##name##_##mode, "cvt." ptx "." #T "." #I, T, I)

#define __HEDDLE_ROUNDED(mode, ptx)                                                                                    \
    __HEDDLE_ROUNDED_FLOAT(f, float, fmaf, f32, mode, ptx)                                                             \
    __HEDDLE_ROUNDED_FLOAT(d, double, fma, f64, mode, ptx)                                                             \
    __HEDDLE_INSTRUCTION3(__fmaf_ieee_##mode, "fma." ptx ".f32", f32, f32)                                             \
    __HEDDLE_INSTRUCTION1(__double2float_##mode, "cvt." ptx ".f32.f64", f32, f64)

__HEDDLE_ROUNDED(rn, "rn") __HEDDLE_ROUNDED(rz, "rz") __HEDDLE_ROUNDED(ru, "rp") __HEDDLE_ROUNDED(rd, "rm")

__HEDDLE_CAST(__float_as_int, int, float) __HEDDLE_CAST(__int_as_float, float, int)
__HEDDLE_CAST(__float_as_uint, unsigned, float) __HEDDLE_CAST(__uint_as_float, float, unsigned)
__HEDDLE_CAST(__double_as_longlong, long long, double) __HEDDLE_CAST(__longlong_as_double, double, long long)

__HEDDLE_INSTRUCTION1(__saturatef, "cvt.sat.f32.f32", f32, f32)
__HEDDLE_INSTRUCTION1(__exp2f, "ex2.approx.f32", f32, f32)
__HEDDLE_INSTRUCTION1(__log2f, "lg2.approx.f32", f32, f32)
__HEDDLE_INSTRUCTION1(__sinf, "sin.approx.f32", f32, f32)
__HEDDLE_INSTRUCTION1(__cosf, "cos.approx.f32", f32, f32)
__HEDDLE_INSTRUCTION1(__tanhf, "tanh.approx.f32", f32, f32)
__HEDDLE_INSTRUCTION2(__fdividef, "div.approx.f32", f32, f32);
/* clang-format on */

static __HEDDLE_DEVICE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
static __HEDDLE_DEVICE int __double2loint(double x) { return __double_as_longlong(x); }
static __HEDDLE_DEVICE double __hiloint2double(int high, int low) {
    return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}

static __HEDDLE_DEVICE float __frsqrt_rn(float x) { return 1 / __builtin_sqrt(x); }
static __HEDDLE_DEVICE float __expf(float x) { return __exp2f(x * 1.44269504f); }
static __HEDDLE_DEVICE float __exp10f(float x) { return __exp2f(x * 3.32192809f); }
static __HEDDLE_DEVICE float __logf(float x) { return __log2f(x) * 0.693147181f; }
static __HEDDLE_DEVICE float __log10f(float x) { return __log2f(x) * 0.301029996f; }
static __HEDDLE_DEVICE float __powf(float x, float y) { return __exp2f(y * __log2f(x)); }
static __HEDDLE_DEVICE float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
static __HEDDLE_DEVICE void __sincosf(float x, float *sine, float *cosine) {
    *sine = __sinf(x);
    *cosine = __cosf(x);
}
