// The built-in atomics, barrier primitives, narrow matrices and other corners of the headers.
#include "digest.h"

#include <cooperative_groups.h>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>
#include <mma.h>

#define ORDER __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE

/* Gives what the operation returned, mixed with what it left. */
template <class T, class Operation> __device__ u64 on_own_word(T start, Operation operation) {
    __shared__ u64 words[BLOCK];
    T *word = (T *)&words[threadIdx.x];
    __nv_atomic_store(word, &start, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
    u64 returned = bits_of(operation(word));
    __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_SYSTEM);
    __nv_atomic_load(word, &start, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_BLOCK);
    return 3 * returned + bits_of(start);
}

/* clang-format off */
#define ON(start, ...) on_own_word(start, [&](auto *word) { return __VA_ARGS__; })
#define SUMS(X, x, y)                                                                                                  \
    X(ON(x, __nv_atomic_fetch_add(word, y, ORDER))) X(ON(x, __nv_atomic_fetch_sub(word, y, ORDER)))                    \
    X(ON(x, (__nv_atomic_add(word, y, ORDER), 0)))
#define UPDATES(X, x, y)                                                                                               \
    SUMS(X, x, y) X(ON(x, __nv_atomic_fetch_min(word, y, ORDER))) X(ON(x, __nv_atomic_fetch_max(word, y, ORDER)))      \
    X(ON(x, __nv_atomic_fetch_and(word, y, ORDER))) X(ON(x, __nv_atomic_fetch_or(word, y, ORDER)))                     \
    X(ON(x, (__nv_atomic_xor(word, y, ORDER), 0))) X(ON(x, __nv_atomic_exchange_n(word, y, ORDER)))
#define SWAPS(X, x, y)                                                                                                 \
    X(ON(x, __nv_atomic_compare_exchange_n(word, &y, 5, false, __NV_ATOMIC_SEQ_CST, __NV_ATOMIC_RELAXED,               \
                                           __NV_THREAD_SCOPE_DEVICE))) X(y)                                            \
    X(ON(x, (__nv_atomic_store_n(word, y, __NV_ATOMIC_SEQ_CST), __nv_atomic_load_n(word, __NV_ATOMIC_RELAXED))))
#define ATOMICS(X)                                                                                                     \
    UPDATES(X, i, j) UPDATES(X, a, b) UPDATES(X, p, q) SUMS(X, x, y) SUMS(X, u, v) SWAPS(X, a, b) SWAPS(X, p, q)       \
    SWAPS(X, narrow, other) X(ON(x, (__nv_atomic_exchange(word, &y, &z, ORDER), z)))

#define FUSED(X, name)                                                                                                 \
    X(name(x) * name(y) + name(z)) X(name(z) - name(u) * name(w)) X(__hadd_rn(__hmul_rn(name(v), name(y)), name(z)))    \
    X(name##2(x, y) * name##2(z, x) + name##2(y, z))
#define NARROW(X) FUSED(X, __half) FUSED(X, __nv_bfloat16) X(__half(__nv_bfloat16(x))) X(__nv_bfloat16(__half(x)))

#define LANGUAGE(X)                                                                                                    \
    X((u64)(((unsigned __int128)p << 64 | q) / (b | 1) >> 7))                       \
    X((u64)(((__int128)i * (long long)q) % (j | 1))) X(__isGridConstant(result)) \
    X(aligned_block(a % 5)) X(constructed_in_shared(a))

#define BARRIERS(X) X(staged_copy(operands, a)) X(narrow_product<experimental::precision::s4>(operands))               \
    X(narrow_product<experimental::precision::u4>(operands)) X(bit_product(operands, experimental::bmmaBitOpXOR))      \
    X(bit_product(operands, experimental::bmmaBitOpAND))
/* clang-format on */

struct alignas(128) Wide {
    int value = 7;
};

/* The constructor does not run. */
__device__ int constructed_in_shared(unsigned choice) {
    static __shared__ Wide objects[2][4];
    __shared__ alignas(16) int plain[8];
    if (threadIdx.x < 8) objects[threadIdx.x / 4][threadIdx.x % 4].value = plain[threadIdx.x] = threadIdx.x;
    __syncthreads();
    return objects[choice % 2][choice / 2 % 4].value * sizeof objects + plain[choice % 8];
}

__device__ size_t aligned_block(unsigned power) {
    void *block = __nv_aligned_device_malloc(24, 16 << power);
    size_t misalignment = block ? (size_t)block % (16 << power) : 1;
    free(block);
    Wide *made = new Wide[2];
    misalignment += (size_t)made % alignof(Wide);
    delete[] made;
    return misalignment;
}

__device__ unsigned staged_copy(const Operands *operands, unsigned choice) {
    __shared__ __mbarrier_t barrier;
    __shared__ unsigned words[BLOCK];
    if (threadIdx.x == 0) __mbarrier_init(&barrier, BLOCK);
    __syncthreads();
    __pipeline_memcpy_async(&words[threadIdx.x], &operands[threadIdx.x], sizeof(unsigned));
    __pipeline_arrive_on(&barrier);
    __mbarrier_token_t token = threadIdx.x % 2 ? __mbarrier_arrive(&barrier) : __mbarrier_arrive_and_drop(&barrier);
    while (!__mbarrier_test_wait(&barrier, token)) __nanosleep(20);
    unsigned word = words[choice % BLOCK] + __mbarrier_maximum_count();
    __syncthreads();
    if (threadIdx.x == 0) __mbarrier_inval(&barrier);
    return word;
}

using namespace nvcuda::wmma;

template <class Precision> __device__ int narrow_product(const Operands *operands) {
    fragment<matrix_a, 8, 8, 32, Precision, row_major> left;
    fragment<matrix_b, 8, 8, 32, Precision, col_major> right;
    fragment<accumulator, 8, 8, 32, int> sum;
    load_matrix_sync(left, operands, 64);
    load_matrix_sync(right, operands + 16, 32);
    fill_fragment(sum, 3);
    mma_sync(sum, left, right, sum);
    fill_fragment(left, 2);
    mma_sync(sum, left, right, sum);
    return sum.x[0] * 1000 + sum.x[1] + left.num_elements * left.num_storage_elements;
}

__device__ int bit_product(const Operands *operands, experimental::bmmaBitOp operation) {
    fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major> left;
    fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major> right;
    fragment<accumulator, 8, 8, 128, int> sum;
    load_matrix_sync(left, operands, 256);
    load_matrix_sync(right, operands + 16, 128);
    fill_fragment(sum, 3);
    bmma_sync(sum, left, right, sum, operation);
    return sum.x[0] * 1000 + sum.x[1] + left.num_elements;
}

DIGESTS(atomics, ATOMICS, unsigned short narrow = a % 3, other = b % 3)
DIGESTS(narrow, NARROW)
DIGESTS(language, LANGUAGE)
DIGESTS(barriers, BARRIERS)

int main(int argc, char **) {
    atomics(argc > 1);
    narrow(argc > 1);
    language(argc > 1);
    barriers(argc > 1);
}
