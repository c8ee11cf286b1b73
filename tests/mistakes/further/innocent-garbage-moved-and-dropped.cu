// Nothing is wrong: half-written structs and tiles are moved about, and values made from garbage are never kept.
// expect: none
#include "buffer.h"

const int N = 50, THREADS = 64;

struct __align__(8) Item {
    char key;
    int value;
};

__global__ void make(Item *items) {
    if (threadIdx.x >= N) return;
    items[threadIdx.x].key = 1;
    items[threadIdx.x].value = threadIdx.x;
}

__global__ void swapPairs(const Item *in, Item *out, int *sums) {
    __shared__ Item tile[THREADS];
    __shared__ int doubled[THREADS];
    int t = threadIdx.x;
    tile[t] = in[t];
    __syncthreads();
    Item item = tile[t ^ 1];
    out[t] = item;
    doubled[t] = 2 * item.value + __shfl_xor_sync(0xffffffff, item.key, 1);
    __syncthreads();
    int mine = doubled[t ^ 1];
    sums[t] = t < N && mine > 0 ? mine : 0;
}

int main() {
    Item items[THREADS], *d_in, *d_out;
    int sums[THREADS], *d_sums;
    cudaMalloc(&d_in, sizeof items);
    cudaMalloc(&d_out, sizeof items);
    cudaMalloc(&d_sums, sizeof sums);
    make<<<1, THREADS>>>(d_in);
    swapPairs<<<1, THREADS>>>(d_in, d_out, d_sums);
    cudaMemcpy(items, d_out, sizeof items, cudaMemcpyDeviceToHost);
    cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
    cudaFree(d_in);
    cudaFree(d_out);
    cudaFree(d_sums);
    return verdict(items[4].value == 5 && sums[7] == 15 && sums[N] == 0);
}
