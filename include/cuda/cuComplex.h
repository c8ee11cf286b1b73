/* Complex numbers as pairs of floats or doubles. */
#pragma once
#define CU_COMPLEX_H_

#include "vector_functions.h"

#include <math.h>

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define __HEDDLE_COMPLEX(Complex, T, f)                                                                                \
    static __HEDDLE_ANYWHERE Complex make_##Complex(T real, T imaginary) { return make_##T##2(real, imaginary); }      \
    static __HEDDLE_ANYWHERE T cuCreal##f(Complex z) { return z.x; }                                                   \
    static __HEDDLE_ANYWHERE T cuCimag##f(Complex z) { return z.y; }                                                   \
    static __HEDDLE_ANYWHERE T cuCabs##f(Complex z) { return hypot##f(z.x, z.y); }                                     \
    static __HEDDLE_ANYWHERE Complex cuConj##f(Complex z) { return make_##Complex(z.x, -z.y); }                        \
    static __HEDDLE_ANYWHERE Complex cuCadd##f(Complex a, Complex b) { return make_##Complex(a.x + b.x, a.y + b.y); }  \
    static __HEDDLE_ANYWHERE Complex cuCsub##f(Complex a, Complex b) { return make_##Complex(a.x - b.x, a.y - b.y); }  \
    static __HEDDLE_ANYWHERE Complex cuCmul##f(Complex a, Complex b) {                                                 \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                                           \
    }                                                                                                                  \
    static __HEDDLE_ANYWHERE Complex cuCfma##f(Complex a, Complex b, Complex c) {                                      \
        return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);                               \
    }                                                                                                                  \
    /* Scaling both by the divisor's size keeps the squares in range. */                                               \
    static __HEDDLE_ANYWHERE Complex cuCdiv##f(Complex a, Complex b) {                                                 \
        T scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                                                   \
        Complex below = make_##Complex(b.x * scale, -b.y * scale);                                                     \
        Complex above = cuCmul##f(make_##Complex(a.x * scale, a.y * scale), below);                                    \
        T square = below.x * below.x + below.y * below.y;                                                              \
        return make_##Complex(above.x / square, above.y / square);                                                     \
    }

/* clang-format off */
__HEDDLE_COMPLEX(cuFloatComplex, float, f)
__HEDDLE_COMPLEX(cuDoubleComplex, double, )
/* clang-format on */

static __HEDDLE_ANYWHERE cuComplex make_cuComplex(float real, float imaginary) { return make_float2(real, imaginary); }
static __HEDDLE_ANYWHERE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return make_double2(z.x, z.y); }
static __HEDDLE_ANYWHERE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
    return make_float2((float)z.x, (float)z.y);
}
