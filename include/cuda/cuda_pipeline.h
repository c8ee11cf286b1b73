/* Asynchronous copies from global to shared memory. */
#pragma once

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDA__
#define __HEDDLE_COPY_ASYNC(bytes)                                                                                     \
    asm volatile("cp.async.ca.shared.global [%0], [%1], " #bytes                                                       \
                 ", %2;" ::"r"((unsigned)__cvta_generic_to_shared(to)),                                                \
                 "l"(from), "r"((unsigned)(size - zeros))                                                              \
                 : "memory")

/* `size` is 4, 8 or 16; its last `zeros` bytes are cleared and not copied. */
static __HEDDLE_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeros = 0) {
    switch (size) {
    case 4: __HEDDLE_COPY_ASYNC(4); break;
    case 8: __HEDDLE_COPY_ASYNC(8); break;
    case 16: __HEDDLE_COPY_ASYNC(16); break;
    default: __trap();
    }
}

static __HEDDLE_DEVICE void __pipeline_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }

static __HEDDLE_DEVICE void __pipeline_arrive_on(__mbarrier_t *barrier) {
    asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::__HEDDLE_BARRIER : "memory");
}

/* The instruction takes a constant, and the hardware counts to eight. */
template <int _Pending = 8> static __HEDDLE_DEVICE void __pipeline_wait_prior(size_t pending) {
    if (pending >= _Pending)
        asm volatile("cp.async.wait_group %0;" ::"n"(_Pending) : "memory");
    else if constexpr (_Pending > 0)
        __pipeline_wait_prior<_Pending - 1>(pending);
}
#endif
