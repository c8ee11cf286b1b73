/* Norms, and the error, gamma and Bessel functions. */
#pragma once

#include "math_elementary.h"

/* 1 / sqrt(high + low), where `low` is what rounding took from `high`: one step of Newton's method on exact products.
 */
__HEDDLE_FUNCTION double __heddle_fine_rsqrt(double high, double low) {
    double guess = rsqrt(high), root = __heddle_multiply(high, guess);
    double error = fma(-root, guess, 1.0) - fma(low, guess, fma(high, guess, -root)) * guess;
    return isfinite(error) ? fma(guess, error / 2, guess) : guess;
}

/* A length, or its reciprocal. Floats have room in a double; doubles are scaled by a power of two. */
template <bool _Reciprocal, class _T> __HEDDLE_FUNCTION _T __heddle_norm(int count, const _T *x) {
    const bool is_float = __heddle_format<_T>::is_float;
    const double far = __heddle_power_of_two<double>(400), back = __heddle_power_of_two<double>(-600);
    double largest = 0, sum = 0, lost = 0;
    for (int i = 0; i < count; i++) largest = fmax(largest, (double)fabs(x[i]));
    double scale = is_float ? 1 : largest > far ? back : largest < 1 / far ? 1 / back : 1;
    for (int i = 0; i < count; i++) {
        double part = x[i] * scale, square = __heddle_multiply(part, part), before = sum;
        sum += square;
        lost += fma(part, part, -square) + (fmax(before, square) - sum + fmin(before, square));
    }
    if (isinf(largest)) sum = largest;
    if (!_Reciprocal) return sqrt(sum) / scale;
    return is_float ? rsqrt(sum) : scale * __heddle_fine_rsqrt(sum, lost);
}

#define __HEDDLE_NORM(name, T, count, parameters, ...)                                                                 \
    __HEDDLE_FUNCTION T name parameters {                                                                              \
        const T parts[] = {__VA_ARGS__};                                                                               \
        return __heddle_norm < #name[0] == 'r' > (count, parts);                                                       \
    }

/* clang-format off */
__HEDDLE_IS(float, erf, __heddle_erf) __HEDDLE_CALLS(double, , erf)
__HEDDLE_BOTH_CALL(erfc) __HEDDLE_BOTH_CALL(tgamma) __HEDDLE_BOTH_CALL(lgamma)

#define __HEDDLE_SPECIAL_MATH(T, f, Bits)                                                                              \
    __HEDDLE_NORM(hypot, T, 2, (T x, T y), x, y) __HEDDLE_NORM(rhypot, T, 2, (T x, T y), x, y)                         \
    __HEDDLE_NORM(norm3d, T, 3, (T x, T y, T z), x, y, z) __HEDDLE_NORM(rnorm3d, T, 3, (T x, T y, T z), x, y, z)       \
    __HEDDLE_NORM(norm4d, T, 4, (T x, T y, T z, T w), x, y, z, w)                                                      \
    __HEDDLE_NORM(rnorm4d, T, 4, (T x, T y, T z, T w), x, y, z, w)                                                     \
    __HEDDLE_FUNCTION T norm##f(int count, const T *x) { return __heddle_norm<false>(count, x); }                      \
    __HEDDLE_FUNCTION T rnorm##f(int count, const T *x) { return __heddle_norm<true>(count, x); }                      \
    __HEDDLE_ROUTINE(T, jn##f, int, T) __HEDDLE_ROUTINE(T, yn##f, int, T) __HEDDLE_ROUTINE(T, bessel_i##f, int, T)     \
    __HEDDLE_FUNCTION T jn(int n, T x) { return n < 0 ? nan##f("") : __nv_jn##f(n, x); }                               \
    __HEDDLE_FUNCTION T yn(int n, T x) { return n < 0 ? nan##f("") : __nv_yn##f(n, x); }                               \
    __HEDDLE_FUNCTION T j0(T x) { return jn(0, x); }                                                                   \
    __HEDDLE_FUNCTION T j1(T x) { return jn(1, x); }                                                                   \
    __HEDDLE_FUNCTION T y0(T x) { return yn(0, x); }                                                                   \
    __HEDDLE_FUNCTION T y1(T x) { return yn(1, x); }                                                                   \
    __HEDDLE_FUNCTION T cyl_bessel_i0(T x) { return __nv_bessel_i##f(0, x); }                                          \
    __HEDDLE_FUNCTION T cyl_bessel_i1(T x) { return __nv_bessel_i##f(1, x); }
__HEDDLE_BOTH_PRECISIONS(__HEDDLE_SPECIAL_MATH);
/* clang-format on */
