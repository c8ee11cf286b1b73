// What ordinary programs expect of nvcc and its headers. It leaves out cuda_runtime.h on purpose.
#include "../expect.h"

#include <algorithm>
#include <cassert>
#include <cstdio>
#include <cuComplex.h>
#include <mma.h>

using namespace std;

__device__ __managed__ int counter = 40;
__managed__ float results[8];
static __constant__ float weights[2];

struct Shape {
    __device__ virtual float area() const = 0;
    __device__ virtual ~Shape() {}
};

struct Square : Shape {
    float side;
    __device__ explicit Square(float side) : side(side) {}
    __device__ float area() const override { return side * side; }
};

static __global__ void __launch_bounds__(32) use_the_language(int n) {
    dim3 size = blockDim;
    uint3 index = threadIdx;
    atomicAdd(&counter, size.x + index.x);
    if (index.x) return;
    Shape *shape = new Square(weights[1]);
    assert(shape);
    results[0] = shape->area();
    delete shape;
    results[1] = std::sqrt(n) + pow(n, 2) + std::abs(-n) + min(n, 2) + std::max(1.0f, weights[0]) + fmax(n, 1.5f);
    results[2] = cuCrealf(cuCmulf(make_cuComplex(n, 1), make_cuComplex(0, 1)));
    results[3] = cuCrealf(cuCdivf(make_cuComplex(2, n), make_cuComplex(0, 2)));
}

template <class Function> __global__ void apply(Function function) { results[threadIdx.x] = function(threadIdx.x); }

__global__ void multiply_matrices(const half *a, float *c) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, col_major> right;
    fragment<accumulator, 16, 16, 16, float> sum;
    load_matrix_sync(left, a, 16);
    load_matrix_sync(right, a, 16);
    fill_fragment(sum, 1.0f);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(c, sum, 16, mem_row_major);
}

__global__ void write_surface(cudaSurfaceObject_t surface) {
    surf2Dwrite(make_short2(threadIdx.x, -(int)threadIdx.y), surface, threadIdx.x * sizeof(short2), threadIdx.y);
}

__global__ void read_back(cudaSurfaceObject_t surface, cudaTextureObject_t texture) {
    short2 texel;
    surf2Dread(&texel, surface, 2 * sizeof texel, 3);
    results[0] = 10 * texel.x + texel.y;
    results[1] = surf2Dread<short2>(surface, 40 * sizeof texel, 1, cudaBoundaryModeClamp).x;
    results[2] = surf2Dread<int>(surface, -4, 1, cudaBoundaryModeZero);
    tex2D(&texel, texture, 1.5f, 2.5f);
    results[3] = 10 * texel.x + texel.y;
    results[4] = tex2Dgather<short4>(texture, 2, 2, 1).x;
}

static void test_language() {
    EXPECT(counter == 40);
    const float given[] = {7, 3};
    EXPECT(cudaMemcpyToSymbol(weights, given, sizeof given) == cudaSuccess);
    dim3 blockDim(2);
    use_the_language<<<1, blockDim>>>(4);
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);
    EXPECT(counter == 45 && results[0] == 9 && results[1] == 35 && results[2] == -1 && results[3] == 2);

    float scale = 1.5f;
    apply<<<1, 8>>>([=] __device__(int i) { return scale * i; });
    EXPECT(cudaDeviceSynchronize() == cudaSuccess && results[6] == 9);
    EXPECT(min(3, 4U) == 3 && rsqrtf(4) == 0.5f && normcdf(0.0) == 0.5 && fabs(erf(erfinv(0.3)) - 0.3) < 1e-15);
    EXPECT((float)__float2half(0.1f) == 0.0999755859375f && (float)__nv_bfloat16(257) == 256);
}

static void test_runtime_overloads() {
    int grid = 0, block = 0;
    EXPECT(cudaOccupancyMaxPotentialBlockSize(&grid, &block, use_the_language) == cudaSuccess && grid > 0 &&
           block == 32);
    cudaLaunchConfig_t config = {};
    config.gridDim = config.blockDim = 1;
    counter = 0;
    EXPECT(cudaLaunchKernelEx(&config, use_the_language, 4.0) == cudaSuccess);
    EXPECT(cudaDeviceSynchronize() == cudaSuccess && counter == 1 && results[1] == 35);
}

static void test_matrices() {
    half *a;
    float *c;
    cudaMallocManaged(&a, 256 * sizeof *a);
    cudaMallocManaged(&c, 256 * sizeof *c);
    for (int i = 0; i < 256; i++) a[i] = i % 7;
    multiply_matrices<<<1, 32>>>(a, c);
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);
    for (int i = 0; i < 256; i++) {
        int sum = 1;
        for (int k = 0; k < 16; k++) sum += (i / 16 * 16 + k) % 7 * ((i % 16 * 16 + k) % 7);
        EXPECT(c[i] == sum);
    }
    cudaFree(a);
    cudaFree(c);
}

static void test_surfaces() {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<short2>();
    cudaResourceDesc resource = {};
    cudaMallocArray(&resource.res.array.array, &format, 4, 4, cudaArraySurfaceLoadStore | cudaArrayTextureGather);
    cudaTextureDesc sampling = {};
    cudaSurfaceObject_t surface;
    cudaTextureObject_t texture;
    cudaCreateSurfaceObject(&surface, &resource);
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    write_surface<<<1, dim3(4, 4)>>>(surface);
    read_back<<<1, 1>>>(surface, texture);
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);
    EXPECT(results[0] == 17 && results[1] == 3 && results[2] == 0 && results[3] == 8 && results[4] == -2);
    cudaDestroyTextureObject(texture);
    cudaDestroySurfaceObject(surface);
    cudaFreeArray(resource.res.array.array);
}

int main() {
    test_language();
    test_runtime_overloads();
    test_matrices();
    test_surfaces();
}
