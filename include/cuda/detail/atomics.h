/* Atomic functions on words, at the scope of the device, the block and the system. */
#pragma once

#include "instruction.h"

#define __HEDDLE_SCOPED_ATOMIC(name, text, T)                                                                          \
    static __HEDDLE_DEVICE __HEDDLE_TYPE_##T name(__HEDDLE_TYPE_##T *address, __HEDDLE_TYPE_##T value) {               \
        asm volatile(text " %0, [%1], %0;" : "+" __HEDDLE_REGISTER_##T(value) : "l"(address) : "memory");              \
        return value;                                                                                                  \
    }

/* The common form is a builtin, from which the compiler can tell shared memory from global. It is a template so that a
 * program's own version, written for old devices, takes precedence. */
#define __HEDDLE_ATOMIC(name, text, T, builtin)                                                                        \
    template <int = 0>                                                                                                 \
    static __HEDDLE_DEVICE __HEDDLE_TYPE_##T name(__HEDDLE_TYPE_##T *address, __HEDDLE_TYPE_##T value) {               \
        return builtin;                                                                                                \
    }                                                                                                                  \
    __HEDDLE_SCOPED_ATOMIC(name##_block, "atom.cta." text, T)                                                          \
    __HEDDLE_SCOPED_ATOMIC(name##_system, "atom.sys." text, T)

#define __HEDDLE_FETCH(name, operation, text, T)                                                                       \
    __HEDDLE_ATOMIC(name, #operation "." text, T, __atomic_fetch_##operation(address, value, __ATOMIC_RELAXED))

#define __HEDDLE_SCOPED_CAS(name, scope, bits, T)                                                                      \
    static __HEDDLE_DEVICE __HEDDLE_TYPE_##T name(__HEDDLE_TYPE_##T *address, __HEDDLE_TYPE_##T compare,               \
                                                  __HEDDLE_TYPE_##T value) {                                           \
        asm volatile("atom" scope ".cas." bits " %0, [%1], %2, %0;"                                                    \
                     : "+" __HEDDLE_REGISTER_##T(value)                                                                \
                     : "l"(address), __HEDDLE_REGISTER_##T(compare)                                                    \
                     : "memory");                                                                                      \
        return value;                                                                                                  \
    }

#define __HEDDLE_CAS(bits, T)                                                                                          \
    static __HEDDLE_DEVICE __HEDDLE_TYPE_##T atomicCAS(__HEDDLE_TYPE_##T *address, __HEDDLE_TYPE_##T compare,          \
                                                       __HEDDLE_TYPE_##T value) {                                      \
        return __sync_val_compare_and_swap(address, compare, value);                                                   \
    }                                                                                                                  \
    __HEDDLE_SCOPED_CAS(atomicCAS_block, ".cta", bits, T)                                                              \
    __HEDDLE_SCOPED_CAS(atomicCAS_system, ".sys", bits, T)

#define __HEDDLE_INTEGER_ATOMICS(bits, T)                                                                              \
    __HEDDLE_FETCH(atomicMin, min, #T, T)                                                                              \
    __HEDDLE_FETCH(atomicMax, max, #T, T)                                                                              \
    __HEDDLE_FETCH(atomicAnd, and, bits, T)                                                                            \
    __HEDDLE_FETCH(atomicOr, or, bits, T)                                                                              \
    __HEDDLE_FETCH(atomicXor, xor, bits, T)

#define __HEDDLE_EXCHANGE(bits, T)                                                                                     \
    __HEDDLE_ATOMIC(atomicExch, "exch." bits, T, (__atomic_exchange(address, &value, &value, __ATOMIC_RELAXED), value))

#define __HEDDLE_SUBTRACT(scope, T)                                                                                    \
    static __HEDDLE_DEVICE T atomicSub##scope(T *address, T value) {                                                   \
        return atomicAdd##scope(address, (T)(0U - value));                                                             \
    }

/* clang-format off */
__HEDDLE_FETCH(atomicAdd, add, "s32", s32)
__HEDDLE_FETCH(atomicAdd, add, "u32", u32)
__HEDDLE_FETCH(atomicAdd, add, "u64", u64)
__HEDDLE_FETCH(atomicAdd, add, "f32", f32)
__HEDDLE_FETCH(atomicAdd, add, "f64", f64)
__HEDDLE_SUBTRACT(, int) __HEDDLE_SUBTRACT(_block, int) __HEDDLE_SUBTRACT(_system, int)
__HEDDLE_SUBTRACT(, unsigned) __HEDDLE_SUBTRACT(_block, unsigned) __HEDDLE_SUBTRACT(_system, unsigned)
__HEDDLE_INTEGER_ATOMICS("b32", s32) __HEDDLE_INTEGER_ATOMICS("b32", u32)
__HEDDLE_INTEGER_ATOMICS("b64", s64) __HEDDLE_INTEGER_ATOMICS("b64", u64)
__HEDDLE_EXCHANGE("b32", s32) __HEDDLE_EXCHANGE("b32", u32) __HEDDLE_EXCHANGE("b32", f32) __HEDDLE_EXCHANGE("b64", u64)
__HEDDLE_SCOPED_CAS(atomicCAS, "", "b16", u16)
__HEDDLE_CAS("b32", s32) __HEDDLE_CAS("b32", u32) __HEDDLE_CAS("b64", u64)
__HEDDLE_ATOMIC(atomicInc, "inc.u32", u32, __nvvm_atom_inc_gen_ui(address, value))
__HEDDLE_ATOMIC(atomicDec, "dec.u32", u32, __nvvm_atom_dec_gen_ui(address, value));
/* clang-format on */

static __HEDDLE_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
static __HEDDLE_DEVICE void __threadfence() { __nvvm_membar_gl(); }
static __HEDDLE_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }
