/* threadIdx and its kin. They are variables and not macros, since programs give the same names to their own. */
#pragma once

#include "../vector_types.h"

#ifdef __CUDA_ARCH__
#define __HEDDLE_INDEX_PART(part, source)                                                                              \
    static __HEDDLE_DEVICE unsigned __get_##part() { return __nvvm_read_ptx_sreg_##source##_##part(); }                \
    __declspec(property(get = __get_##part)) unsigned part;

#define __HEDDLE_INDEX(name, T, source)                                                                                \
    struct __heddle_##name {                                                                                           \
        __HEDDLE_INDEX_PART(x, source)                                                                                 \
        __HEDDLE_INDEX_PART(y, source)                                                                                 \
        __HEDDLE_INDEX_PART(z, source)                                                                                 \
        __HEDDLE_DEVICE operator uint3() const { return uint3{x, y, z}; }                                              \
        __HEDDLE_DEVICE operator dim3() const { return dim3(x, y, z); }                                                \
    };                                                                                                                 \
    static constexpr __heddle_##name name = {};
#else
/* The host only parses their uses, and libraries declare them again with these types. */
#define __HEDDLE_INDEX(name, T, source) extern const __device__ T name;
#endif

__HEDDLE_INDEX(threadIdx, uint3, tid)
__HEDDLE_INDEX(blockIdx, uint3, ctaid)
__HEDDLE_INDEX(blockDim, dim3, ntid)
__HEDDLE_INDEX(gridDim, dim3, nctaid)

static constexpr int warpSize = 32;
