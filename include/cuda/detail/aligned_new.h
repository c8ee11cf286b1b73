/* `new` and `delete` in kernels, for types with a large alignment. clang's own <new> has the other forms. */
#pragma once

#include "libc.h"

#include <new>

#ifdef __cpp_aligned_new
#define __HEDDLE_ALIGNED_NEW(array)                                                                                    \
    __HEDDLE_DEVICE void *operator new array(size_t size, std::align_val_t alignment) {                                \
        return __nv_aligned_device_malloc(size, (size_t)alignment);                                                    \
    }                                                                                                                  \
    __HEDDLE_DEVICE void operator delete array(void *block, std::align_val_t) noexcept { free(block); }                \
    __HEDDLE_DEVICE void operator delete array(void *block, size_t, std::align_val_t) noexcept { free(block); }

__HEDDLE_ALIGNED_NEW()
__HEDDLE_ALIGNED_NEW([])
#endif
