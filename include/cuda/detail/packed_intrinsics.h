/* Intrinsics on bytes and half-words packed in a word, and the three-way minima and maxima. */
#pragma once

#include "../vector_types.h"
#include "integer_intrinsics.h"

/* Applies an operation to each pair of parts, which have type _Part. */
template <class _Part, class _Operation>
static __HEDDLE_ANYWHERE unsigned __heddle_each_part(unsigned x, unsigned y, _Operation operation) {
    const unsigned bits = 8 * sizeof(_Part);
    unsigned result = 0;
    for (unsigned shift = 0; shift < 32; shift += bits)
        result |= (operation((_Part)(x >> shift), (_Part)(y >> shift)) & ((1U << bits) - 1)) << shift;
    return result;
}

template <class _Part> static __HEDDLE_ANYWHERE int __heddle_saturate(int x) {
    const int values = 1 << 8 * sizeof(_Part), lowest = (_Part)-1 < 0 ? -values / 2 : 0;
    return min(max(x, lowest), lowest + values - 1);
}

#define __HEDDLE_PARTS(name, Part, expression)                                                                         \
    template <class _Part = Part> static __HEDDLE_ANYWHERE unsigned name(unsigned x, unsigned y) {                     \
        return __heddle_each_part<_Part>(                                                                              \
            x, y, [](int a, int b) __attribute__((always_inline, nodebug)) -> int { return expression; });             \
    }

#define __HEDDLE_SIGNED_PARTS(name, expression)                                                                        \
    __HEDDLE_PARTS(name##2, short, expression) __HEDDLE_PARTS(name##4, signed char, expression)
#define __HEDDLE_UNSIGNED_PARTS(name, expression)                                                                      \
    __HEDDLE_PARTS(name##2, unsigned short, expression) __HEDDLE_PARTS(name##4, unsigned char, expression)
#define __HEDDLE_EITHER_PARTS(name, expression)                                                                        \
    __HEDDLE_SIGNED_PARTS(name##s, expression) __HEDDLE_UNSIGNED_PARTS(name##u, expression)
#define __HEDDLE_COMPARE_PARTS(KIND, name, operator)                                                                   \
    KIND(__vcmp##name, -(a operator b)) KIND(__vset##name, a operator b)

/* Those that are another with zero for an operand, and sums of differences. */
#define __HEDDLE_DERIVED_PARTS(count, Part)                                                                            \
    template <int = 0> static __HEDDLE_ANYWHERE unsigned __vneg##count(unsigned x) { return __vsub##count(0, x); }     \
    template <int = 0> static __HEDDLE_ANYWHERE unsigned __vnegss##count(unsigned x) { return __vsubss##count(0, x); } \
    template <int = 0> static __HEDDLE_ANYWHERE unsigned __vabs##count(unsigned x) {                                   \
        return __vabsdiffs##count(x, 0);                                                                               \
    }                                                                                                                  \
    template <int = 0> static __HEDDLE_ANYWHERE unsigned __vabsss##count(unsigned x) {                                 \
        return __vmaxs##count(x, __vnegss##count(x));                                                                  \
    }                                                                                                                  \
    template <int = 0> static __HEDDLE_ANYWHERE unsigned __vsads##count(unsigned x, unsigned y) {                      \
        return __heddle_sum_parts<Part>(__vabsdiffs##count(x, y));                                                     \
    }                                                                                                                  \
    template <int = 0> static __HEDDLE_ANYWHERE unsigned __vsadu##count(unsigned x, unsigned y) {                      \
        return __heddle_sum_parts<Part>(__vabsdiffu##count(x, y));                                                     \
    }

template <class _Part> static __HEDDLE_ANYWHERE unsigned __heddle_sum_parts(unsigned x) {
    unsigned sum = 0;
    for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(_Part)) sum += (_Part)(x >> shift);
    return sum;
}

#define __HEDDLE_DOT_PRODUCT(name, text, T, A, B)                                                                      \
    __HEDDLE_INSTRUCTION3(name, text "." #T "." #T, T, T)                                                              \
    static __HEDDLE_DEVICE __HEDDLE_TYPE_##T name(A a, B b, __HEDDLE_TYPE_##T c) {                                     \
        return name(__builtin_bit_cast(__HEDDLE_TYPE_##T, a), __builtin_bit_cast(__HEDDLE_TYPE_##T, b), c);            \
    }

/* `pick` is the minimum or the maximum of two, and `add` their sum. */
#define __HEDDLE_THREE_WAY(which, suffix, T, pick, add)                                                                \
    template <int = 0> static __HEDDLE_ANYWHERE T __vi##which##3_##suffix(T a, T b, T c) {                             \
        return pick(pick(a, b), c);                                                                                    \
    }                                                                                                                  \
    template <int = 0> static __HEDDLE_ANYWHERE T __viadd##which##_##suffix(T a, T b, T c) {                           \
        return pick(add(a, b), c);                                                                                     \
    }

#define __HEDDLE_RECTIFIED(which, suffix, T, pick, larger)                                                             \
    template <int = 0> static __HEDDLE_ANYWHERE T __vi##which##_##suffix##_relu(T a, T b) {                            \
        return larger(pick(a, b), 0);                                                                                  \
    }                                                                                                                  \
    template <int = 0> static __HEDDLE_ANYWHERE T __vi##which##3_##suffix##_relu(T a, T b, T c) {                      \
        return larger(__vi##which##3_##suffix(a, b, c), 0);                                                            \
    }                                                                                                                  \
    template <int = 0> static __HEDDLE_ANYWHERE T __viadd##which##_##suffix##_relu(T a, T b, T c) {                    \
        return larger(__viadd##which##_##suffix(a, b, c), 0);                                                          \
    }

/* These also say whether the first operand won. */
#define __HEDDLE_WORD_WINNER(which, suffix, T)                                                                         \
    static __HEDDLE_ANYWHERE T __vib##which##_##suffix(T a, T b, bool *first) {                                        \
        *first = which(a, b) == a;                                                                                     \
        return which(a, b);                                                                                            \
    }
#define __HEDDLE_HALF_WINNERS(which, sign)                                                                             \
    template <int = 0>                                                                                                 \
    static __HEDDLE_ANYWHERE unsigned __vib##which##_##sign##16x2(unsigned a, unsigned b, bool *high, bool *low) {     \
        unsigned winners = __v##which##sign##2(a, b);                                                                  \
        *high = (winners ^ a) >> 16 == 0;                                                                              \
        *low = (winners ^ a) << 16 == 0;                                                                               \
        return winners;                                                                                                \
    }

#define __HEDDLE_WRAPPING_SUM(a, b) (decltype(a))((unsigned)a + (unsigned)b)

/* clang-format off */
#define __HEDDLE_DYNAMIC_PROGRAMMING(which)                                                                            \
    __HEDDLE_THREE_WAY(which, s32, int, which, __HEDDLE_WRAPPING_SUM)                                                  \
    __HEDDLE_THREE_WAY(which, u32, unsigned, which, __HEDDLE_WRAPPING_SUM)                                             \
    __HEDDLE_THREE_WAY(which, s16x2, unsigned, __v##which##s2, __vadd2)                                                \
    __HEDDLE_THREE_WAY(which, u16x2, unsigned, __v##which##u2, __vadd2)                                                \
    __HEDDLE_RECTIFIED(which, s32, int, which, max)                                                                    \
    __HEDDLE_RECTIFIED(which, s16x2, unsigned, __v##which##s2, __vmaxs2)                                               \
    __HEDDLE_WORD_WINNER(which, s32, int) __HEDDLE_WORD_WINNER(which, u32, unsigned)                                   \
    __HEDDLE_HALF_WINNERS(which, s) __HEDDLE_HALF_WINNERS(which, u)

__HEDDLE_UNSIGNED_PARTS(__vadd, a + b)
__HEDDLE_UNSIGNED_PARTS(__vsub, a - b)
__HEDDLE_SIGNED_PARTS(__vaddss, __heddle_saturate<_Part>(a + b))
__HEDDLE_SIGNED_PARTS(__vsubss, __heddle_saturate<_Part>(a - b))
__HEDDLE_UNSIGNED_PARTS(__vaddus, __heddle_saturate<_Part>(a + b))
__HEDDLE_UNSIGNED_PARTS(__vsubus, __heddle_saturate<_Part>(a - b))
__HEDDLE_UNSIGNED_PARTS(__vhaddu, (a + b) >> 1)
__HEDDLE_EITHER_PARTS(__vavg, (a + b + (a + b >= 0)) >> 1)
__HEDDLE_EITHER_PARTS(__vabsdiff, max(a, b) - min(a, b))
__HEDDLE_EITHER_PARTS(__vmax, max(a, b))
__HEDDLE_EITHER_PARTS(__vmin, min(a, b))
__HEDDLE_COMPARE_PARTS(__HEDDLE_UNSIGNED_PARTS, eq, ==) __HEDDLE_COMPARE_PARTS(__HEDDLE_UNSIGNED_PARTS, ne, !=)
__HEDDLE_COMPARE_PARTS(__HEDDLE_EITHER_PARTS, lt, <) __HEDDLE_COMPARE_PARTS(__HEDDLE_EITHER_PARTS, le, <=)
__HEDDLE_COMPARE_PARTS(__HEDDLE_EITHER_PARTS, gt, >) __HEDDLE_COMPARE_PARTS(__HEDDLE_EITHER_PARTS, ge, >=)
__HEDDLE_DERIVED_PARTS(2, unsigned short) __HEDDLE_DERIVED_PARTS(4, unsigned char)

__HEDDLE_DOT_PRODUCT(__dp4a, "dp4a", s32, char4, char4)
__HEDDLE_DOT_PRODUCT(__dp4a, "dp4a", u32, uchar4, uchar4)
__HEDDLE_DOT_PRODUCT(__dp2a_lo, "dp2a.lo", s32, short2, char4)
__HEDDLE_DOT_PRODUCT(__dp2a_lo, "dp2a.lo", u32, ushort2, uchar4)
__HEDDLE_DOT_PRODUCT(__dp2a_hi, "dp2a.hi", s32, short2, char4)
__HEDDLE_DOT_PRODUCT(__dp2a_hi, "dp2a.hi", u32, ushort2, uchar4)

__HEDDLE_DYNAMIC_PROGRAMMING(min) __HEDDLE_DYNAMIC_PROGRAMMING(max);
/* clang-format on */
