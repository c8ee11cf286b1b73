// Nothing is wrong: blocks hand data over through a counter with a fence, a lock, and a flag.
// expect: none
#include "buffer.h"

const int BLOCKS = 6, THREADS = 64;

__global__ void lastBlockSums(int *partial, unsigned *count, int *total) {
    __shared__ bool last;
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = blockIdx.x + 1;
        __threadfence();
        last = atomicInc(count, BLOCKS) == BLOCKS - 1;
    }
    __syncthreads();
    if (!last) return;
    if (threadIdx.x < BLOCKS) atomicAdd(total, partial[threadIdx.x]);
    if (threadIdx.x == 0) *count = 0;
}

__global__ void addUnderLock(int *lock, int *total) {
    if (threadIdx.x % 16) return;
    while (atomicCAS(lock, 0, 1)) {
    }
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void passAlong(volatile int *ready, int *values) {
    int b = blockIdx.x;
    while (b && !ready[b - 1]) {
    }
    __threadfence();
    values[b] = b ? values[b - 1] + 1 : 1;
    __threadfence();
    ready[b] = 1;
}

int main() {
    int host[4 + 3 * BLOCKS] = {}, *d;
    cudaMalloc(&d, sizeof host);
    cudaMemset(d, 0, sizeof host);
    lastBlockSums<<<BLOCKS, THREADS>>>(d + 4, (unsigned *)d, d + 1);
    addUnderLock<<<BLOCKS, THREADS>>>(d + 2, d + 3);
    passAlong<<<BLOCKS, 1>>>(d + 4 + BLOCKS, d + 4 + 2 * BLOCKS);
    cudaMemcpy(host, d, sizeof host, cudaMemcpyDeviceToHost);
    cudaFree(d);
    return verdict(host[1] == 21 && host[3] == BLOCKS * 4 && host[3 + 3 * BLOCKS] == BLOCKS);
}
