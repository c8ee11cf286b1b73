/* Exponentials, logarithms, powers, and trigonometric and hyperbolic functions, within CUDA's documented errors. Each
 * is a polynomial in line, or a call to heddle's library. */
#pragma once

#include "math_polynomials.h"

#ifdef __HEDDLE_FAST_MATH
#define __HEDDLE_EXACT_OR_FAST(exact, fast) fast
#else
#define __HEDDLE_EXACT_OR_FAST(exact, fast) exact
#endif

#define __HEDDLE_IS(T, name, function)                                                                                 \
    __HEDDLE_FUNCTION T name(T x) { return function(x); }
#define __HEDDLE_CALLS(T, f, name) __HEDDLE_ROUTINE(T, name##f, T) __HEDDLE_IS(T, name, __nv_##name##f)
#define __HEDDLE_BOTH_CALL(name) __HEDDLE_CALLS(float, f, name) __HEDDLE_CALLS(double, , name)

/* --use_fast_math replaces these on floats. */
#define __HEDDLE_HAS_FAST_FORM(name, exact) __HEDDLE_IS(float, name, __HEDDLE_EXACT_OR_FAST(exact, __##name##f))
#define __HEDDLE_BOTH_IN_LINE(name)                                                                                    \
    __HEDDLE_HAS_FAST_FORM(name, __heddle_##name) __HEDDLE_IS(double, name, __heddle_##name)
#define __HEDDLE_FLOAT_IN_LINE(name) __HEDDLE_HAS_FAST_FORM(name, __heddle_##name) __HEDDLE_CALLS(double, , name)
#define __HEDDLE_NEITHER_IN_LINE(name)                                                                                 \
    __HEDDLE_ROUTINE(float, name##f, float) __HEDDLE_HAS_FAST_FORM(name, __nv_##name##f) __HEDDLE_CALLS(double, , name)

#define __HEDDLE_SINES(T, f, Bits)                                                                                     \
    __HEDDLE_ROUTINE(T, sin##f, T)                                                                                     \
    __HEDDLE_ROUTINE(T, cos##f, T)                                                                                     \
    __HEDDLE_FUNCTION T __heddle_sin(T x) {                                                                            \
        if (__builtin_expect(fabs(x) > __HEDDLE_LARGEST_EASY_ANGLE, 0)) return __nv_sin##f(x);                         \
        T sine = __heddle_turned_sine(x, 0);                                                                           \
        return x == 0 ? x : sine;                                                                                      \
    }                                                                                                                  \
    __HEDDLE_FUNCTION T __heddle_cos(T x) {                                                                            \
        if (__builtin_expect(fabs(x) > __HEDDLE_LARGEST_EASY_ANGLE, 0)) return __nv_cos##f(x);                         \
        return __heddle_turned_sine(x, 1);                                                                             \
    }

/* clang-format off */
__HEDDLE_BOTH_PRECISIONS(__HEDDLE_SINES)
__HEDDLE_BOTH_IN_LINE(exp) __HEDDLE_BOTH_IN_LINE(log) __HEDDLE_BOTH_IN_LINE(sin) __HEDDLE_BOTH_IN_LINE(cos)
__HEDDLE_FLOAT_IN_LINE(exp2) __HEDDLE_FLOAT_IN_LINE(log2) __HEDDLE_FLOAT_IN_LINE(tanh)
__HEDDLE_NEITHER_IN_LINE(exp10) __HEDDLE_NEITHER_IN_LINE(log10) __HEDDLE_NEITHER_IN_LINE(tan)
__HEDDLE_BOTH_CALL(asin) __HEDDLE_BOTH_CALL(acos) __HEDDLE_BOTH_CALL(sinh) __HEDDLE_BOTH_CALL(cosh)
__HEDDLE_BOTH_CALL(cbrt)
__HEDDLE_BOTH_CALL(asinh) __HEDDLE_BOTH_CALL(acosh) __HEDDLE_BOTH_CALL(atanh) __HEDDLE_BOTH_CALL(expm1)
__HEDDLE_BOTH_CALL(log1p) __HEDDLE_CALLS(double, , atan)
__HEDDLE_ROUTINE(float, powf, float, float) __HEDDLE_ROUTINE(double, pow, double, double)
__HEDDLE_ROUTINE(double, atan2, double, double)

__HEDDLE_FUNCTION float atan(float x) { return copysign(__heddle_first_quadrant(fabs(x), 1), x); }
/* clang-format on */
__HEDDLE_FUNCTION float atan2(float y, float x) { return __heddle_atan2(y, x); }
__HEDDLE_FUNCTION double atan2(double y, double x) { return __nv_atan2(y, x); }

__HEDDLE_FUNCTION float __heddle_library_pow(float x, float y) { return __nv_powf(x, y); }
__HEDDLE_FUNCTION double __heddle_library_pow(double x, double y) { return __nv_pow(x, y); }

template <class _T> __HEDDLE_FUNCTION _T __heddle_general_pow(_T x, _T y) {
    if (__heddle_format<_T>::is_float && __HEDDLE_EXACT_OR_FAST(false, true)) return __powf(x, y);
    bool is_ordinary = (x > 0) & isfinite(x) & isfinite(y);
    return __builtin_expect(is_ordinary, 1) ? __heddle_positive_pow(x, y) : __heddle_library_pow(x, y);
}

/* The powers that programs write as constants need no logarithm. */
template <class _T> __HEDDLE_FUNCTION _T __heddle_pow(_T x, _T y) {
    if (__builtin_constant_p(y) && y == 2) return __heddle_multiply(x, x);
    if (__builtin_constant_p(y) && y == 3) return __heddle_multiply(x * x, x);
    if (__builtin_constant_p(y) && y == (_T)0.5) return isinf(x) ? fabs(x) : fabs(sqrt(x));
    return __heddle_general_pow(x, y);
}

__HEDDLE_FUNCTION float pow(float x, float y) { return __heddle_pow(x, y); }
__HEDDLE_FUNCTION double pow(double x, double y) { return __heddle_pow(x, y); }
__HEDDLE_FUNCTION float fdividef(float x, float y) { return x / y; }
__HEDDLE_FUNCTION double fdivide(double x, double y) { return x / y; }

__HEDDLE_INSTRUCTION1(rsqrt, "rsqrt.approx.f32", f32, f32)
__HEDDLE_FUNCTION double rsqrt(double x) { return 1 / sqrt(x); }

#define __HEDDLE_COMPOSED_MATH(T, f, Bits)                                                                             \
    __HEDDLE_ROUTINE(T, sinpi##f, T)                                                                                   \
    __HEDDLE_ROUTINE(T, cospi##f, T)                                                                                   \
    __HEDDLE_FUNCTION T __heddle_within_one_turn(T x) { return fma(rint(x * (T)0.5), (T) - 2, x); }                    \
    __HEDDLE_FUNCTION T sinpi(T x) {                                                                                   \
        T reduced = __heddle_within_one_turn(x);                                                                       \
        return reduced == trunc(reduced) ? copysign((T)0, x) : __nv_sinpi##f(reduced);                                 \
    }                                                                                                                  \
    __HEDDLE_FUNCTION T cospi(T x) { return __nv_cospi##f(__heddle_within_one_turn(x)) + 0; }                          \
    __HEDDLE_FUNCTION void sincos(T x, T *sine, T *cosine) {                                                           \
        *sine = sin(x);                                                                                                \
        *cosine = cos(x);                                                                                              \
    }                                                                                                                  \
    __HEDDLE_FUNCTION void sincospi(T x, T *sine, T *cosine) {                                                         \
        *sine = sinpi(x);                                                                                              \
        *cosine = cospi(x);                                                                                            \
    }                                                                                                                  \
    /* One step of Newton's method makes up for the second rounding. */                                                \
    __HEDDLE_FUNCTION T rcbrt(T x) {                                                                                   \
        T root = __heddle_divide(1, cbrt(x)), square = __heddle_multiply(root, root);                                  \
        T scaled = __heddle_multiply(x, root);                                                                         \
        T error = fma(-scaled, square, 1) - (scaled * fma(root, root, -square) + square * fma(x, root, -scaled));      \
        return isfinite(error) ? fma(root, error * ((T)1 / 3), root) : root;                                           \
    }
__HEDDLE_BOTH_PRECISIONS(__HEDDLE_COMPOSED_MATH)
