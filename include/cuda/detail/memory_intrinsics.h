/* Loads and stores with cache hints, and questions about address spaces. */
#pragma once

#include "../host_defines.h"

#include <stddef.h>

template <class _T> struct __heddle_same {
    typedef _T type;
};

template <class _T> static __HEDDLE_DEVICE _T __ldg(const _T *address) { return *address; }

/* The simulator has no caches, so what is left of a hint is that the access stays where it is written. */
#define __HEDDLE_HINTED_LOAD(name)                                                                                     \
    template <class _T> static __HEDDLE_DEVICE _T name(const _T *address) {                                            \
        asm volatile("" ::: "memory");                                                                                 \
        return *address;                                                                                               \
    }

#define __HEDDLE_HINTED_STORE(name)                                                                                    \
    template <class _T> static __HEDDLE_DEVICE void name(_T *address, typename __heddle_same<_T>::type value) {        \
        *address = value;                                                                                              \
        asm volatile("" ::: "memory");                                                                                 \
    }

/* A load that must see other threads' stores. */
template <class _T> static __HEDDLE_DEVICE _T __ldcv(const _T *address) {
    typedef typename std::conditional<alignof(_T) >= 4, unsigned, unsigned char>::type _Narrow;
    typedef typename std::conditional<alignof(_T) >= 8, unsigned long long, _Narrow>::type _Piece;
    struct {
        _Piece pieces[sizeof(_T) / sizeof(_Piece)];
    } value;
    for (size_t i = 0; i < sizeof(_T) / sizeof(_Piece); i++) value.pieces[i] = ((const volatile _Piece *)address)[i];
    return __builtin_bit_cast(_T, value);
}

static __HEDDLE_DEVICE unsigned __isGridConstant(const void *pointer) {
    unsigned answer;
    asm("{ .reg .pred p; isspacep.param p, %1; selp.b32 %0, 1, 0, p; }" : "=r"(answer) : "l"(pointer));
    return answer;
}

/* Room for what `_Pointer` points to, with no constructor. `heddle cc` puts it in place of a __shared__ object. */
template <class _Pointer> struct __heddle_room {
    typedef typename std::remove_pointer<_Pointer>::type _Object;
    alignas(_Object) alignas(16) char bytes[sizeof(_Object)];
};

#define __HEDDLE_SPACE(Name, name, text, number)                                                                       \
    static __HEDDLE_DEVICE unsigned __is##Name(const void *pointer) { return __nvvm_isspacep_##text(pointer); }        \
    static __HEDDLE_DEVICE size_t __cvta_generic_to_##name(const void *pointer) {                                      \
        return (size_t)(const void __attribute__((address_space(number))) *)pointer;                                   \
    }                                                                                                                  \
    static __HEDDLE_DEVICE void *__cvta_##name##_to_generic(size_t address) {                                          \
        return (void *)(void __attribute__((address_space(number))) *)address;                                         \
    }

/* clang-format off */
__HEDDLE_HINTED_LOAD(__ldca) __HEDDLE_HINTED_LOAD(__ldcg) __HEDDLE_HINTED_LOAD(__ldcs) __HEDDLE_HINTED_LOAD(__ldlu)
__HEDDLE_HINTED_STORE(__stwb) __HEDDLE_HINTED_STORE(__stcg) __HEDDLE_HINTED_STORE(__stcs) __HEDDLE_HINTED_STORE(__stwt)

__HEDDLE_SPACE(Global, global, global, 1)
__HEDDLE_SPACE(Shared, shared, shared, 3)
__HEDDLE_SPACE(Constant, constant, const, 4)
__HEDDLE_SPACE(Local, local, local, 5);
/* clang-format on */
