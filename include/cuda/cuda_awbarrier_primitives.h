/* Barriers in shared memory, at which arriving and waiting are separate steps. */
#pragma once

#include <stdint.h>

typedef uint64_t __mbarrier_t, __mbarrier_token_t;

#ifdef __CUDA__
#define __HEDDLE_BARRIER "r"((unsigned)__cvta_generic_to_shared(barrier))

static __HEDDLE_ANYWHERE uint32_t __mbarrier_maximum_count() { return (1 << 14) - 1; }

static __HEDDLE_DEVICE void __mbarrier_init(__mbarrier_t *barrier, uint32_t count) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::__HEDDLE_BARRIER, "r"(count) : "memory");
}

static __HEDDLE_DEVICE void __mbarrier_inval(__mbarrier_t *barrier) {
    asm volatile("mbarrier.inval.shared.b64 [%0];" ::__HEDDLE_BARRIER : "memory");
}

#define __HEDDLE_ARRIVAL(name, instruction)                                                                            \
    static __HEDDLE_DEVICE __mbarrier_token_t name(__mbarrier_t *barrier) {                                            \
        __mbarrier_token_t token;                                                                                      \
        asm volatile(instruction ".shared.b64 %0, [%1];" : "=l"(token) : __HEDDLE_BARRIER : "memory");                 \
        return token;                                                                                                  \
    }

__HEDDLE_ARRIVAL(__mbarrier_arrive, "mbarrier.arrive")
__HEDDLE_ARRIVAL(__mbarrier_arrive_and_drop, "mbarrier.arrive_drop")

static __HEDDLE_DEVICE bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token) {
    unsigned is_over;
    asm volatile("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
                 : "=r"(is_over)
                 : __HEDDLE_BARRIER, "l"(token)
                 : "memory");
    return is_over;
}

static __HEDDLE_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
    uint32_t count;
    asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
    return count;
}
#endif
