/* The math routines that kernel/math_routines.def lists: SLEEF's, and the C library's for the few that SLEEF lacks. */
#include "routines/vectorized/vector.h"

#include <float.h>
#include <math.h>
#include <sleef.h>

typedef float f32;
typedef double f64;
typedef Floats Vector_f32;
typedef Doubles Vector_f64;

/* Garbage in an inactive lane could send SLEEF down a slow path, so such lanes are given a harmless value. Returns the
 * active lanes that are beyond SLEEF's range. */
#define DEFINE_PREPARE(T)                                                                                              \
    static LaneMask prepare_##T(T limit, LaneMask mask, const Lanes *restrict in, Lanes *restrict safe) {              \
        LaneMask beyond = 0;                                                                                           \
        EVERY_LANE(lane) {                                                                                             \
            T x = in->T[lane];                                                                                         \
            safe->T[lane] = mask >> lane & 1 ? x : (T)0.5;                                                             \
            beyond |= (LaneMask)((x > limit) | (x < -limit)) << lane;                                                  \
        }                                                                                                              \
        return beyond & mask;                                                                                          \
    }

DEFINE_PREPARE(f32)
DEFINE_PREPARE(f64)

static int quotient_bits(double x, double y) {
    int quotient = 0;
    remquo(x, y, &quotient);
    return quotient;
}

/* The modified Bessel function of order 0 or 1. Its series has no cancellation, so long double has room to spare. */
static long double bessel_i(int order, long double x) {
    enum { OVERFLOWS_DOUBLE = 720 };
    if (!(fabsl(x) < OVERFLOWS_DOUBLE)) return (order ? x : fabsl(x)) * INFINITY;
    long double term = order ? x / 2 : 1, sum = term;
    for (int k = 1; fabsl(term) > fabsl(sum) * LDBL_EPSILON; k++) {
        term *= x * x / (4.0L * k * (k + order));
        sum += term;
    }
    return sum;
}

/* For a function with no limit, whose scalar form is never needed. */
#define NO_SCALAR(x) (x)

#define SLEEF_f32(name, accuracy) BY_UNIT(Sleef_##name##f8_##accuracy, Sleef_##name##f16_##accuracy)
#define SLEEF_f64(name, accuracy) BY_UNIT(Sleef_##name##d4_##accuracy, Sleef_##name##d8_##accuracy)

/* A function's arguments, which `pick` takes from each operand. */
#define ARGUMENTS_1(operands, pick) (operands)[0] pick
#define ARGUMENTS_2(operands, pick) (operands)[0] pick, (operands)[1] pick

#define DEFINE_VECTOR(name, count, T, sleef_name, accuracy, limit, scalar)                                             \
    VECTORIZED_ROUTINE(__nv_##name) {                                                                                  \
        Lanes safe[count];                                                                                             \
        LaneMask beyond = 0;                                                                                           \
        for (unsigned i = 0; i < (count); i++) beyond |= prepare_##T((T)(limit), mask, &in[i], &safe[i]);              \
        const Vector_##T(*vectors)[sizeof *safe / sizeof(Register)] = (const void *)safe;                              \
        for (size_t v = 0; v < WARP_LANES * sizeof(T) / sizeof(Register); v++)                                         \
            ((Vector_##T *)out)[v] = SLEEF_##T(sleef_name, accuracy)(ARGUMENTS_##count(vectors, [v]));                 \
        FOR_EACH_LANE(lane, beyond) out->T[lane] = scalar(ARGUMENTS_##count(in, .T[lane]));                            \
    }

#define X(operand) (sizeof(Value) == sizeof(f32) ? (f64)in[operand].f32[lane] : in[operand].f64[lane])
#define N(operand) in[operand].s32[lane]
#define DEFINE_SCALAR(name, T, expression)                                                                             \
    VECTORIZED_ROUTINE(__nv_##name) {                                                                                  \
        typedef T Value;                                                                                               \
        FOR_EACH_LANE(lane, mask) out->T[lane] = (Value)(expression);                                                  \
    }

#define MATH(name, form, ...) DEFINE_##form(name, __VA_ARGS__)
#include "kernel/math_routines.def"
