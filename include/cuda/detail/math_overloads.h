/* The other ways to name the device's math functions: with an f for floats, with integers or mixed types for
 * arguments, and in namespace std. This must come before <cmath>, or clang would let kernels call the host's. */
#pragma once

#include "math_special.h"

/* The type in which a function takes its arguments: float if they all are, and otherwise double. */
template <bool _AreNumbers, bool _AreFloats> struct __heddle_real {};
template <> struct __heddle_real<true, true> {
    typedef float type;
};
template <> struct __heddle_real<true, false> {
    typedef double type;
};

template <class... _T>
using __heddle_promoted =
    typename __heddle_real<((__is_arithmetic(_T) || __is_enum(_T)) && ...), (__is_same(_T, float) && ...)>::type;

#define __HEDDLE_PROMOTING1(name)                                                                                      \
    template <class _T> __HEDDLE_FUNCTION auto name(_T x) -> decltype(name((__heddle_promoted<_T>)x)) {                \
        return name((__heddle_promoted<_T>)x);                                                                         \
    }

#define __HEDDLE_PROMOTING2(name)                                                                                      \
    template <class _T, class _U> __HEDDLE_FUNCTION __heddle_promoted<_T, _U> name(_T x, _U y) {                       \
        return name((__heddle_promoted<_T, _U>)x, (__heddle_promoted<_T, _U>)y);                                       \
    }

#define __HEDDLE_SUFFIXED(name, parameters, ...)                                                                       \
    __HEDDLE_FUNCTION auto name##f parameters->decltype(name(__VA_ARGS__)) { return name(__VA_ARGS__); }

#define __HEDDLE_STANDARD(name)                                                                                        \
    namespace std {                                                                                                    \
    using ::name;                                                                                                      \
    }

/* EXTRA is for what the C++ library lacks. */
#define __HEDDLE_EXTRA1(name) __HEDDLE_SUFFIXED(name, (float x), x) __HEDDLE_PROMOTING1(name)
#define __HEDDLE_EXTRA2(name) __HEDDLE_SUFFIXED(name, (float x, float y), x, y) __HEDDLE_PROMOTING2(name)
#define __HEDDLE_MATH(name, ...) __HEDDLE_SUFFIXED(name, __VA_ARGS__) __HEDDLE_STANDARD(name) __HEDDLE_STANDARD(name##f)
#define __HEDDLE_MATH1(name) __HEDDLE_PROMOTING1(name) __HEDDLE_MATH(name, (float x), x)
#define __HEDDLE_MATH2(name) __HEDDLE_PROMOTING2(name) __HEDDLE_MATH(name, (float x, float y), x, y)
#define __HEDDLE_SCALING(name, Exponent)                                                                               \
    template <class _T> __HEDDLE_FUNCTION __heddle_promoted<_T> name(_T x, Exponent exponent) {                        \
        return name((__heddle_promoted<_T>)x, exponent);                                                               \
    }                                                                                                                  \
    __HEDDLE_MATH(name, (float x, Exponent exponent), x, exponent)

template <class _T, class _U, class _V> __HEDDLE_FUNCTION __heddle_promoted<_T, _U, _V> fma(_T x, _U y, _V z) {
    typedef __heddle_promoted<_T, _U, _V> _Real;
    return fma((_Real)x, (_Real)y, (_Real)z);
}

/* clang-format off */
__HEDDLE_MATH1(acos) __HEDDLE_MATH1(acosh) __HEDDLE_MATH1(asin) __HEDDLE_MATH1(asinh) __HEDDLE_MATH1(atan)
__HEDDLE_MATH1(atanh) __HEDDLE_MATH1(cbrt) __HEDDLE_MATH1(ceil) __HEDDLE_MATH1(cos) __HEDDLE_MATH1(cosh)
__HEDDLE_MATH1(erf) __HEDDLE_MATH1(erfc) __HEDDLE_MATH1(exp) __HEDDLE_MATH1(exp2) __HEDDLE_MATH1(expm1)
__HEDDLE_MATH1(fabs) __HEDDLE_MATH1(floor) __HEDDLE_MATH1(ilogb) __HEDDLE_MATH1(lgamma) __HEDDLE_MATH1(llrint)
__HEDDLE_MATH1(llround) __HEDDLE_MATH1(log) __HEDDLE_MATH1(log10) __HEDDLE_MATH1(log1p) __HEDDLE_MATH1(log2)
__HEDDLE_MATH1(logb) __HEDDLE_MATH1(lrint) __HEDDLE_MATH1(lround) __HEDDLE_MATH1(nearbyint) __HEDDLE_MATH1(rint)
__HEDDLE_MATH1(round) __HEDDLE_MATH1(sin) __HEDDLE_MATH1(sinh) __HEDDLE_MATH1(sqrt) __HEDDLE_MATH1(tan)
__HEDDLE_MATH1(tanh) __HEDDLE_MATH1(tgamma) __HEDDLE_MATH1(trunc)

__HEDDLE_MATH2(atan2) __HEDDLE_MATH2(copysign) __HEDDLE_MATH2(fdim) __HEDDLE_MATH2(fmax) __HEDDLE_MATH2(fmin)
__HEDDLE_MATH2(fmod) __HEDDLE_MATH2(hypot) __HEDDLE_MATH2(nextafter) __HEDDLE_MATH2(pow) __HEDDLE_MATH2(remainder)

__HEDDLE_SCALING(ldexp, int) __HEDDLE_SCALING(scalbn, int) __HEDDLE_SCALING(scalbln, long)
__HEDDLE_SCALING(frexp, int *)
__HEDDLE_MATH(fma, (float x, float y, float z), x, y, z)
__HEDDLE_MATH(modf, (float x, float *whole), x, whole)
__HEDDLE_MATH(remquo, (float x, float y, int *quotient), x, y, quotient)

__HEDDLE_PROMOTING1(isnan) __HEDDLE_PROMOTING1(isinf) __HEDDLE_PROMOTING1(isfinite) __HEDDLE_PROMOTING1(signbit)
__HEDDLE_STANDARD(isnan) __HEDDLE_STANDARD(isinf) __HEDDLE_STANDARD(isfinite) __HEDDLE_STANDARD(signbit)
__HEDDLE_STANDARD(isnormal) __HEDDLE_STANDARD(abs) __HEDDLE_STANDARD(labs) __HEDDLE_STANDARD(llabs)

__HEDDLE_EXTRA1(exp10) __HEDDLE_EXTRA1(rsqrt) __HEDDLE_EXTRA1(rcbrt) __HEDDLE_EXTRA1(sinpi) __HEDDLE_EXTRA1(cospi)
__HEDDLE_EXTRA1(j0) __HEDDLE_EXTRA1(j1) __HEDDLE_EXTRA1(y0) __HEDDLE_EXTRA1(y1)
__HEDDLE_EXTRA1(cyl_bessel_i0) __HEDDLE_EXTRA1(cyl_bessel_i1) __HEDDLE_EXTRA2(rhypot)
__HEDDLE_SUFFIXED(jn, (int n, float x), n, x) __HEDDLE_SUFFIXED(yn, (int n, float x), n, x)
__HEDDLE_SUFFIXED(sincos, (float x, float *sine, float *cosine), x, sine, cosine)
__HEDDLE_SUFFIXED(sincospi, (float x, float *sine, float *cosine), x, sine, cosine)
__HEDDLE_SUFFIXED(norm3d, (float x, float y, float z), x, y, z)
__HEDDLE_SUFFIXED(rnorm3d, (float x, float y, float z), x, y, z)
__HEDDLE_SUFFIXED(norm4d, (float x, float y, float z, float w), x, y, z, w)
__HEDDLE_SUFFIXED(rnorm4d, (float x, float y, float z, float w), x, y, z, w);
/* clang-format on */
