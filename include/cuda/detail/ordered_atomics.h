/* The __nv_atomic functions, which take a memory order and a scope. Each is a relaxed operation between fences. */
#pragma once

#include "atomics.h"
#include "memory_intrinsics.h"

enum {
    __NV_ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST
};

enum {
    __NV_THREAD_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER,
    __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM
};

#define __HEDDLE_ORDER int order, int scope = __NV_THREAD_SCOPE_SYSTEM
#define __HEDDLE_VALUE typename __heddle_same<_T>::type

static __HEDDLE_DEVICE void __nv_atomic_thread_fence(__HEDDLE_ORDER) {
    if (order == __NV_ATOMIC_RELAXED) return;
    if (scope <= __NV_THREAD_SCOPE_BLOCK)
        __threadfence_block();
    else if (scope == __NV_THREAD_SCOPE_SYSTEM)
        __threadfence_system();
    else
        __threadfence();
}

/* Gives its order to what happens in its lifetime. */
struct __heddle_ordered {
    int order, scope;

    __HEDDLE_DEVICE __heddle_ordered(int order, int scope) : order(order), scope(scope) {
        if (order >= __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
    }
    __HEDDLE_DEVICE ~__heddle_ordered() {
        if (order != __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
    }
};

template <class _T> static __HEDDLE_DEVICE void __nv_atomic_load(const _T *address, _T *result, __HEDDLE_ORDER) {
    __heddle_ordered ordered(order, scope);
    __atomic_load(address, result, __ATOMIC_RELAXED);
}

template <class _T> static __HEDDLE_DEVICE void __nv_atomic_store(_T *address, __HEDDLE_VALUE *value, __HEDDLE_ORDER) {
    __heddle_ordered ordered(order, scope);
    __atomic_store(address, value, __ATOMIC_RELAXED);
}

template <class _T> static __HEDDLE_DEVICE void __nv_atomic_exchange(_T *address, _T *value, _T *old, __HEDDLE_ORDER) {
    __heddle_ordered ordered(order, scope);
    __atomic_exchange(address, value, old, __ATOMIC_RELAXED);
}

template <class _T>
static __HEDDLE_DEVICE bool __nv_atomic_compare_exchange(_T *address, _T *expected, _T *desired, bool, int order,
                                                         int order_on_failure, int scope = __NV_THREAD_SCOPE_SYSTEM) {
    bool needs_both = order == __NV_ATOMIC_RELEASE && order_on_failure != __NV_ATOMIC_RELAXED;
    __heddle_ordered ordered(needs_both ? __NV_ATOMIC_ACQ_REL : max(order, order_on_failure), scope);
    return __atomic_compare_exchange(address, expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

template <class _T> static __HEDDLE_DEVICE _T __nv_atomic_load_n(const _T *address, __HEDDLE_ORDER) {
    _T value;
    __nv_atomic_load(address, &value, order, scope);
    return value;
}

template <class _T> static __HEDDLE_DEVICE void __nv_atomic_store_n(_T *address, __HEDDLE_VALUE value, __HEDDLE_ORDER) {
    __nv_atomic_store(address, &value, order, scope);
}

template <class _T>
static __HEDDLE_DEVICE _T __nv_atomic_exchange_n(_T *address, __HEDDLE_VALUE value, __HEDDLE_ORDER) {
    __nv_atomic_exchange(address, &value, &value, order, scope);
    return value;
}

template <class _T>
static __HEDDLE_DEVICE bool __nv_atomic_compare_exchange_n(_T *address, _T *expected, __HEDDLE_VALUE desired, bool weak,
                                                           int order, int order_on_failure,
                                                           int scope = __NV_THREAD_SCOPE_SYSTEM) {
    return __nv_atomic_compare_exchange(address, expected, &desired, weak, order, order_on_failure, scope);
}

#define __HEDDLE_ORDERED_UPDATE(name)                                                                                  \
    template <class _T>                                                                                                \
    static __HEDDLE_DEVICE _T __nv_atomic_fetch_##name(_T *address, __HEDDLE_VALUE value, __HEDDLE_ORDER) {            \
        __heddle_ordered ordered(order, scope);                                                                        \
        return __atomic_fetch_##name(address, value, __ATOMIC_RELAXED);                                                \
    }                                                                                                                  \
    template <class _T>                                                                                                \
    static __HEDDLE_DEVICE void __nv_atomic_##name(_T *address, __HEDDLE_VALUE value, __HEDDLE_ORDER) {                \
        __nv_atomic_fetch_##name(address, value, order, scope);                                                        \
    }

/* clang-format off */
__HEDDLE_ORDERED_UPDATE(add) __HEDDLE_ORDERED_UPDATE(sub) __HEDDLE_ORDERED_UPDATE(min) __HEDDLE_ORDERED_UPDATE(max)
__HEDDLE_ORDERED_UPDATE(and) __HEDDLE_ORDERED_UPDATE(or) __HEDDLE_ORDERED_UPDATE(xor);
/* clang-format on */
