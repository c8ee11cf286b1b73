// C++ as kernels use it: layouts, inheritance, statics, the stack and the heap, and constexpr parts of its library.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <optional>
#include <tuple>

struct Fields {
    unsigned small : 3;
    int medium : 7;
    unsigned long long large : 40;
};

#pragma pack(push, 1)
struct Packed {
    char step;
    int count;
    double scale;
    short rest;
};
#pragma pack(pop)

struct Large {
    int values[40];
};

struct Counted {
    int count = 2;
    __device__ virtual int total() const { return count; }
    __device__ int twice() const { return 2 * count; }
};

struct Weighed {
    __device__ virtual double weight() const = 0;
};

struct Crate : Counted, Weighed {
    __device__ int total() const override { return count + 40; }
    __device__ double weight() const override { return 1.5 * count; }
};

__device__ const char *names[] = {"zero", "one", "two"};

__device__ __noinline__ Packed advanced(Packed p) { return {p.step, p.count + p.step, 2 * p.scale, --p.rest}; }

__device__ __noinline__ int ends_of(Large copy, int i) { return ++copy.values[i] + copy.values[39 - i]; }

__device__ int next_ticket() {
    static int ticket = 7;
    return ticket++;
}

__global__ void use_types(int n, float x) {
    Fields fields{(unsigned)n, -n, 1ULL << 39};
    fields.medium *= 9;
    fields.large += n;
    printf("fields: %u %d %llu\n", fields.small, fields.medium, (unsigned long long)fields.large);

    Packed packed = advanced({(char)n, n, x, 9});
    Large large;
    for (int i = 0; i < 40; i++) large.values[i] = i * n;
    printf("by value: %d %g %d %d\n", packed.count, packed.scale, packed.rest, ends_of(large, n) + large.values[n]);

    Crate crate;
    const Weighed &weighed = crate;
    int (Counted::*member)() const = n > 3 ? &Counted::total : &Counted::twice;
    printf("inheritance: %g %d\n", weighed.weight(), (crate.*member)());

    int first = next_ticket();
    printf("statics: %d %d %s\n", first, next_ticket(), names[n % 3]);

    int *heap = new int[n]{1, 2}, *stack = (int *)alloca(n * sizeof(int));
    memcpy(stack, heap, n * sizeof(int));
    memset(heap, 1, n * sizeof(int));
    printf("memory: %d %x\n", stack[1] + stack[n - 1], heap[n - 1]);
    delete[] heap;
}

__global__ void use_the_library(int n, float x) {
    std::array<int, 4> numbers{4, n, 1, 9};
    auto [low, high] = std::minmax(numbers[1], numbers[2]);
    auto maybe = n > 2 ? std::optional<int>(n) : std::nullopt;
    printf("library: %d %d %d %g %d\n", low, high, *maybe, std::get<1>(std::make_tuple(n, x)), std::clamp(n, 0, 3));
}

__global__ void use_halves(int n, float x) {
    __shared__ half2 sums;
    if (threadIdx.x == 0) sums = half2{0, 0};
    __syncthreads();
    half own = __float2half(x) * half(n) + __int2half_rn(threadIdx.x);
    half2 pair = __shfl_xor_sync(~0U, __hfma2(__half2half2(own), __half2half2(own), __floats2half2_rn(1, 2)), 3);
    atomicAdd(&sums, make_half2(1, 2));
    __syncthreads();
    __nv_bfloat162 roots = __float22bfloat162_rn(__half22float2(h2sqrt(pair)));
    if (threadIdx.x == 2) printf("halves: %g %g %g\n", (float)++own, __low2float(roots * roots), __high2float(sums));
}

int main() {
    use_types<<<1, 1>>>(5, 1.25f);
    use_the_library<<<1, 1>>>(5, 1.25f);
    use_halves<<<1, 32>>>(5, 1.25f);
    return cudaDeviceSynchronize();
}
