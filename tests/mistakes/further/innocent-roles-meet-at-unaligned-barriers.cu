// `barrier.sync`, unlike `__syncthreads`, may be reached from two branches.
#include "buffer.h"

__global__ void relay(int *out) {
    __shared__ int slots[32];
    if (threadIdx.x < 32) {
        slots[threadIdx.x] = 2 * threadIdx.x;
        asm volatile("barrier.sync 0; // the producers" ::: "memory");
    } else {
        asm volatile("barrier.sync 0; // the consumers" ::: "memory");
        out[threadIdx.x - 32] = slots[63 - threadIdx.x];
    }
}

int main() {
    int *out;
    cudaMallocManaged(&out, 32 * sizeof *out);
    relay<<<1, 64>>>(out);
    cudaDeviceSynchronize();
    int first = out[0];
    cudaFree(out);
    return verdict(first == 62);
}
