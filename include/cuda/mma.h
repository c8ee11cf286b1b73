/* Warp matrix functions, for half, bfloat16, tf32, double, and integers of 8, 4 and 1 bits. */
#pragma once

#include "cuda_bf16.h"

#ifdef __CUDA__
namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
namespace precision {
struct tf32;
}
enum layout_t { mem_row_major, mem_col_major };

namespace experimental {
namespace precision {
struct s4;
struct u4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

static __HEDDLE_DEVICE float __float_to_tf32(float x) { return __uint_as_float(__nvvm_f2tf32_rna(x)); }

template <class _Use, int _M, int _N, int _K, class _T, class _Layout = void> struct fragment {
    typedef typename std::conditional<__is_same(_T, precision::tf32), float, _T>::type element_type,
        storage_element_type;
    static constexpr bool __is_factor = !__is_same(_Use, accumulator);
    /* A factor of halves is repeated to fill eight registers. */
    static constexpr int num_elements =
        __is_factor && __is_same(_T, __half)
            ? 16
            : (__is_same(_Use, matrix_b) ? _K : _M) * (__is_same(_Use, matrix_a) ? _K : _N) / 32;
    static constexpr int num_storage_elements = num_elements;
    __align__(8) element_type x[num_elements];
};

template <class _Use, int _M, int _N, int _K, class _T, class _Layout>
static __HEDDLE_DEVICE void fill_fragment(fragment<_Use, _M, _N, _K, _T, _Layout> &matrix,
                                          typename fragment<_Use, _M, _N, _K, _T, _Layout>::element_type value) {
    for (auto &element : matrix.x) element = value;
}

/* A factor of narrow integers is one word, and its elements are packed in memory too. */
#define __HEDDLE_PACKED(T, Word, bits, k, prefix, suffix)                                                              \
    template <class _Use, class _Layout> struct fragment<_Use, 8, 8, k, experimental::precision::T, _Layout> {         \
        typedef Word element_type, storage_element_type;                                                               \
        static constexpr int num_elements = 32 / bits, num_storage_elements = 1;                                       \
        Word x[1];                                                                                                     \
    };                                                                                                                 \
    template <class _Use, class _Layout>                                                                               \
    static __HEDDLE_DEVICE void fill_fragment(fragment<_Use, 8, 8, k, experimental::precision::T, _Layout> &matrix,    \
                                              Word value) {                                                            \
        matrix.x[0] = (value & ((1U << bits) - 1)) * (~0U / ((1U << bits) - 1));                                       \
    }                                                                                                                  \
    __HEDDLE_FACTORS((8, 8, k), experimental::precision::T, void, int, prefix, suffix)

/* The builtins take pointers to `Word`, and layouts as constants. */
#define __HEDDLE_IS_COLUMNS(Layout) __is_same(Layout, col_major)

#define __HEDDLE_FACTOR(use, shape, T, Stored, Word, load)                                                             \
    template <class _Layout>                                                                                           \
    static __HEDDLE_DEVICE void load_matrix_sync(fragment<use, __HEDDLE_UNPACK shape, T, _Layout> &matrix,             \
                                                 const Stored *from, unsigned stride) {                                \
        load((Word *)matrix.x, (const Word *)from, stride, __HEDDLE_IS_COLUMNS(_Layout));                              \
    }

#define __HEDDLE_FACTORS(shape, T, Stored, Word, prefix, suffix)                                                       \
    __HEDDLE_FACTOR(matrix_a, shape, T, Stored, Word, prefix##_ld_a##suffix)                                           \
    __HEDDLE_FACTOR(matrix_b, shape, T, Stored, Word, prefix##_ld_b##suffix)

#define __HEDDLE_ACCUMULATOR(shape, T, Word, load, store)                                                              \
    static __HEDDLE_DEVICE void load_matrix_sync(fragment<accumulator, __HEDDLE_UNPACK shape, T> &matrix,              \
                                                 const T *from, unsigned stride, layout_t layout) {                    \
        layout == mem_row_major ? load((Word *)matrix.x, (const Word *)from, stride, 0)                                \
                                : load((Word *)matrix.x, (const Word *)from, stride, 1);                               \
    }                                                                                                                  \
    static __HEDDLE_DEVICE void store_matrix_sync(                                                                     \
        T *to, const fragment<accumulator, __HEDDLE_UNPACK shape, T> &matrix, unsigned stride, layout_t layout) {      \
        layout == mem_row_major ? store((Word *)to, (Word *)matrix.x, stride, 0)                                       \
                                : store((Word *)to, (Word *)matrix.x, stride, 1);                                      \
    }

#define __HEDDLE_MULTIPLY(builtin, DWord, Word, CWord, saturating)                                                     \
    builtin((DWord *)d.x, (const Word *)a.x, (const Word *)b.x, (const CWord *)c.x,                                    \
            2 * __HEDDLE_IS_COLUMNS(_A) + __HEDDLE_IS_COLUMNS(_B), saturating)

/* Only integers can saturate. */
#define __HEDDLE_PRODUCT(shape, D, DWord, T, Word, C, CWord, builtin)                                                  \
    template <class _A, class _B>                                                                                      \
    static __HEDDLE_DEVICE void mma_sync(                                                                              \
        fragment<accumulator, __HEDDLE_UNPACK shape, D> &d, const fragment<matrix_a, __HEDDLE_UNPACK shape, T, _A> &a, \
        const fragment<matrix_b, __HEDDLE_UNPACK shape, T, _B> &b,                                                     \
        const fragment<accumulator, __HEDDLE_UNPACK shape, C> &c, bool saturate = false) {                             \
        saturate ? __HEDDLE_MULTIPLY(builtin, DWord, Word, CWord, __is_same(D, int))                                   \
                 : __HEDDLE_MULTIPLY(builtin, DWord, Word, CWord, 0);                                                  \
    }

/* clang-format off */
#define __HEDDLE_MATRICES(shape, name)                                                                                 \
    __HEDDLE_FACTORS(shape, __half, __half, int, __hmma_##name, )                                                      \
    __HEDDLE_FACTORS(shape, __nv_bfloat16, __nv_bfloat16, int, __mma_bf16_##name, )                                    \
    __HEDDLE_FACTORS(shape, signed char, signed char, int, __imma_##name, _s8)                                         \
    __HEDDLE_FACTORS(shape, unsigned char, unsigned char, int, __imma_##name, _u8)                                     \
    __HEDDLE_ACCUMULATOR(shape, __half, int, __hmma_##name##_ld_c_f16, __hmma_##name##_st_c_f16)                       \
    __HEDDLE_ACCUMULATOR(shape, float, float, __hmma_##name##_ld_c_f32, __hmma_##name##_st_c_f32)                      \
    __HEDDLE_ACCUMULATOR(shape, int, int, __imma_##name##_ld_c, __imma_##name##_st_c_i32)                              \
    __HEDDLE_PRODUCT(shape, __half, int, __half, int, __half, int, __hmma_##name##_mma_f16f16)                         \
    __HEDDLE_PRODUCT(shape, __half, int, __half, int, float, float, __hmma_##name##_mma_f16f32)                        \
    __HEDDLE_PRODUCT(shape, float, float, __half, int, __half, int, __hmma_##name##_mma_f32f16)                        \
    __HEDDLE_PRODUCT(shape, float, float, __half, int, float, float, __hmma_##name##_mma_f32f32)                       \
    __HEDDLE_PRODUCT(shape, float, float, __nv_bfloat16, int, float, float, __mma_bf16_##name##_mma_f32)               \
    __HEDDLE_PRODUCT(shape, int, int, signed char, int, int, int, __imma_##name##_mma_s8)                              \
    __HEDDLE_PRODUCT(shape, int, int, unsigned char, int, int, int, __imma_##name##_mma_u8)

__HEDDLE_MATRICES((16, 16, 16), m16n16k16)
__HEDDLE_MATRICES((32, 8, 16), m32n8k16)
__HEDDLE_MATRICES((8, 32, 16), m8n32k16)

__HEDDLE_FACTORS((16, 16, 8), precision::tf32, float, int, __mma_tf32_m16n16k8, )
__HEDDLE_ACCUMULATOR((16, 16, 8), float, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__HEDDLE_PRODUCT((16, 16, 8), float, float, precision::tf32, int, float, float, __mma_tf32_m16n16k8_mma_f32)

__HEDDLE_FACTORS((8, 8, 4), double, double, double, __dmma_m8n8k4, )
__HEDDLE_ACCUMULATOR((8, 8, 4), double, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__HEDDLE_PRODUCT((8, 8, 4), double, double, double, double, double, double, __dmma_m8n8k4_mma_f64)

__HEDDLE_PACKED(s4, int, 4, 32, __imma_m8n8k32, _s4)
__HEDDLE_PACKED(u4, unsigned, 4, 32, __imma_m8n8k32, _u4)
__HEDDLE_ACCUMULATOR((8, 8, 32), int, int, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32)
__HEDDLE_PRODUCT((8, 8, 32), int, int, experimental::precision::s4, int, int, int, __imma_m8n8k32_mma_s4)
__HEDDLE_PRODUCT((8, 8, 32), int, int, experimental::precision::u4, int, int, int, __imma_m8n8k32_mma_u4)

__HEDDLE_PACKED(b1, unsigned, 1, 128, __bmma_m8n8k128, _b1)
__HEDDLE_ACCUMULATOR((8, 8, 128), int, int, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32)
/* clang-format on */

static __HEDDLE_DEVICE void bmma_sync(fragment<accumulator, 8, 8, 128, int> &d,
                                      const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major> &a,
                                      const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major> &b,
                                      const fragment<accumulator, 8, 8, 128, int> &c,
                                      experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                                      experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
    if (operation == experimental::bmmaBitOpAND)
        __bmma_m8n8k128_mma_and_popc_b1(d.x, (const int *)a.x, (const int *)b.x, c.x, 1);
    else
        __bmma_m8n8k128_mma_xor_popc_b1(d.x, (const int *)a.x, (const int *)b.x, c.x, 1);
}

} // namespace wmma
} // namespace nvcuda
#endif
