/* Barriers, votes, shuffles, matches and reductions. __syncthreads itself is built into the compiler. */
#pragma once

#include "../host_defines.h"

static __HEDDLE_DEVICE int __syncthreads_count(int vote) { return __nvvm_bar0_popc(vote); }
static __HEDDLE_DEVICE int __syncthreads_and(int vote) { return __nvvm_bar0_and(vote); }
static __HEDDLE_DEVICE int __syncthreads_or(int vote) { return __nvvm_bar0_or(vote); }
static __HEDDLE_DEVICE void __barrier_sync(unsigned barrier) { __nvvm_barrier_sync(barrier); }
static __HEDDLE_DEVICE void __barrier_sync_count(unsigned barrier, unsigned threads) {
    __nvvm_barrier_sync_cnt(barrier, threads);
}
static __HEDDLE_DEVICE void __syncwarp(unsigned mask = 0xffffffff) { __nvvm_bar_warp_sync(mask); }

static __HEDDLE_DEVICE unsigned __activemask() { return __nvvm_activemask(); }
static __HEDDLE_DEVICE unsigned __ballot_sync(unsigned mask, int vote) { return __nvvm_vote_ballot_sync(mask, vote); }
static __HEDDLE_DEVICE int __all_sync(unsigned mask, int vote) { return __nvvm_vote_all_sync(mask, vote); }
static __HEDDLE_DEVICE int __any_sync(unsigned mask, int vote) { return __nvvm_vote_any_sync(mask, vote); }
static __HEDDLE_DEVICE int __uni_sync(unsigned mask, int vote) { return __nvvm_vote_uni_sync(mask, vote); }

/* __heddle_shuffle_MODE moves a value of any type, a word at a time. `limit` is the lane at which a segment ends. */
#define __HEDDLE_SHUFFLE_MODE(mode, limit)                                                                             \
    template <class _T>                                                                                                \
    static __HEDDLE_DEVICE _T __heddle_shuffle_##mode(unsigned mask, _T value, int lane, int width) {                  \
        int words[(sizeof value + 3) / 4] = {};                                                                        \
        __builtin_memcpy(words, &value, sizeof value);                                                                 \
        _Pragma("unroll") for (int &word : words) word =                                                               \
            __nvvm_shfl_sync_##mode##_i32(mask, word, lane, (32 - width) << 8 | limit);                                \
        __builtin_memcpy((void *)&value, words, sizeof value);                                                         \
        return value;                                                                                                  \
    }

#define __HEDDLE_SHUFFLE(name, mode, T, Lane)                                                                          \
    static __HEDDLE_DEVICE T name(unsigned mask, T value, Lane lane, int width = 32) {                                 \
        return __heddle_shuffle_##mode(mask, value, lane, width);                                                      \
    }

#define __HEDDLE_SHUFFLES(T)                                                                                           \
    __HEDDLE_SHUFFLE(__shfl_sync, idx, T, int)                                                                         \
    __HEDDLE_SHUFFLE(__shfl_up_sync, up, T, unsigned)                                                                  \
    __HEDDLE_SHUFFLE(__shfl_down_sync, down, T, unsigned)                                                              \
    __HEDDLE_SHUFFLE(__shfl_xor_sync, bfly, T, int)

#define __HEDDLE_EXCHANGES(T, Bits, size)                                                                              \
    __HEDDLE_SHUFFLES(T)                                                                                               \
    static __HEDDLE_DEVICE unsigned __match_any_sync(unsigned mask, T value) {                                         \
        return __nvvm_match_any_sync_i##size(mask, __builtin_bit_cast(Bits, value));                                   \
    }                                                                                                                  \
    static __HEDDLE_DEVICE unsigned __match_all_sync(unsigned mask, T value, int *all_equal) {                         \
        return __nvvm_match_all_sync_i##size##p(mask, __builtin_bit_cast(Bits, value), all_equal);                     \
    }

#define __HEDDLE_REDUCTION(name, T, builtin)                                                                           \
    static __HEDDLE_DEVICE T __reduce_##name##_sync(unsigned mask, T value) {                                          \
        return __nvvm_redux_sync_##builtin(value, mask);                                                               \
    }

/* clang-format off */
__HEDDLE_SHUFFLE_MODE(idx, 31) __HEDDLE_SHUFFLE_MODE(up, 0)
__HEDDLE_SHUFFLE_MODE(down, 31) __HEDDLE_SHUFFLE_MODE(bfly, 31)

__HEDDLE_EXCHANGES(int, unsigned, 32) __HEDDLE_EXCHANGES(unsigned, unsigned, 32) __HEDDLE_EXCHANGES(float, unsigned, 32)
__HEDDLE_EXCHANGES(long, long, 64) __HEDDLE_EXCHANGES(unsigned long, long, 64) __HEDDLE_EXCHANGES(double, long, 64)
__HEDDLE_EXCHANGES(long long, long, 64) __HEDDLE_EXCHANGES(unsigned long long, long, 64)

__HEDDLE_REDUCTION(add, int, add) __HEDDLE_REDUCTION(min, int, min) __HEDDLE_REDUCTION(max, int, max)
__HEDDLE_REDUCTION(add, unsigned, add) __HEDDLE_REDUCTION(min, unsigned, umin) __HEDDLE_REDUCTION(max, unsigned, umax)
__HEDDLE_REDUCTION(and, unsigned, and) __HEDDLE_REDUCTION(or, unsigned, or) __HEDDLE_REDUCTION(xor, unsigned, xor);
/* clang-format on */
