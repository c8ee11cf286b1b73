// Only the threads that fill the table wait for it.
// expect: barrier-divergence
#include "buffer.h"

const int THREADS = 96;

__global__ void spread(int *out) {
    __shared__ int table[32];
    int t = threadIdx.x;
    if (t < 32) {
        table[t] = t * t;
#ifndef FIXED
        __syncthreads(); // HERE
#endif
    }
#ifdef FIXED
    __syncthreads();
#endif
    out[t] = table[(t + 1) % 32];
}

int main() {
    int out[THREADS], *d_out;
    cudaMalloc(&d_out, sizeof out);
    spread<<<1, THREADS>>>(d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    cudaFree(d_out);
    return verdict(out[THREADS - 2] == 31 * 31);
}
