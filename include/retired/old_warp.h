/* Shuffles and votes without a mask, which were among the lanes that happened to be active. */
#pragma once
#pragma GCC system_header

#ifdef __CUDACC__
/* Templates, since programs add overloads of their own for wider types. */
#define __HEDDLE_OLD_SHUFFLE(name)                                                                                     \
    template <class _T> static __device__ inline _T name(_T value, int lane, int width = 32) {                         \
        return name##_sync(__activemask(), value, lane, width);                                                        \
    }
__HEDDLE_OLD_SHUFFLE(__shfl)
__HEDDLE_OLD_SHUFFLE(__shfl_up)
__HEDDLE_OLD_SHUFFLE(__shfl_down)
__HEDDLE_OLD_SHUFFLE(__shfl_xor)

/* Macros, since nvcc still declares these and only its assembler refuses them. */
#define __ballot(...) __ballot_sync(__activemask(), __VA_ARGS__)
#define __any(...) __any_sync(__activemask(), __VA_ARGS__)
#define __all(...) __all_sync(__activemask(), __VA_ARGS__)

#ifdef __HEDDLE__ /* nvcc's headers have these */
static __device__ inline unsigned ballot(bool vote) { return __ballot(vote); }
static __device__ inline bool any(bool vote) { return __any(vote); }
static __device__ inline bool all(bool vote) { return __all(vote); }
#endif
#endif
