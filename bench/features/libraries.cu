// What needs the toolkit's headers: Thrust, cuRAND's device API and tensor cores.
#include "timing.h"

#include <algorithm>
#include <curand_kernel.h>
#include <mma.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <vector>

const int KEYS = 1 << 20, SIDE = 512, TILE = 16, DRAWS = 256;

// One warp for each tile of the result.
template <class In, class Out> __global__ void multiply(const In *a, const In *b, Out *c) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, TILE, TILE, TILE, In, row_major> left;
    fragment<matrix_b, TILE, TILE, TILE, In, col_major> right;
    fragment<accumulator, TILE, TILE, TILE, Out> sum;
    int row = blockIdx.y * TILE, column = blockIdx.x * TILE;
    fill_fragment(sum, 0);
    for (int k = 0; k < SIDE; k += TILE) {
        load_matrix_sync(left, a + row * SIDE + k, SIDE);
        load_matrix_sync(right, b + column * SIDE + k, SIDE);
        mma_sync(sum, left, right, sum);
    }
    store_matrix_sync(c + row * SIDE + column, sum, SIDE, mem_row_major);
}

template <class In, class Out> void time_multiply(const char *label, float divisor) {
    std::vector<In> values(SIDE * SIDE);
    for (In &value : values) value = In(rand() % 100 / divisor);
    thrust::device_vector<In> in(values.begin(), values.end());
    thrust::device_vector<Out> out(SIDE * SIDE);
    dim3 tiles(SIDE / TILE, SIDE / TILE);
    measure(label, double(SIDE) * SIDE * SIDE,
            [&] { multiply<<<tiles, 32>>>(in.data().get(), in.data().get(), out.data().get()); });
}

__global__ void draw(float *sums) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    curandStatePhilox4_32_10_t state;
    curand_init(1, t, 0, &state);
    for (int i = 0; i < DRAWS; i++) sums[t] += curand_normal(&state);
}

int main(int argc, char **argv) {
    choose_labels(argc, argv);
    std::vector<int> keys(KEYS), sorted;
    for (int &key : keys) key = rand();
    thrust::device_vector<int> in(keys.begin(), keys.end()), out(KEYS);
    measure("thrust::sort, each of 1 Mi integers", KEYS, [&] { out = in, thrust::sort(out.begin(), out.end()); });
    measure("std::sort on the host, for comparison", KEYS,
            [&] { sorted = keys, std::sort(sorted.begin(), sorted.end()); });
    measure("thrust::inclusive_scan, each integer", KEYS,
            [&] { thrust::inclusive_scan(in.begin(), in.end(), out.begin()); });
    measure("thrust::reduce, each integer", KEYS, [&] { thrust::reduce(in.begin(), in.end()); });

    float *sums = zeroed<float>(64 * 256);
    measure("curand_normal with Philox", 64 * 256 * DRAWS, [&] { draw<<<64, 256>>>(sums); });
    cudaFree(sums);

    time_multiply<half, float>("wmma on halves, each multiply-add", 13);
    time_multiply<half, float>("wmma on halves that are whole numbers", 1);
    time_multiply<signed char, int>("wmma on bytes, each multiply-add", 1);
}
