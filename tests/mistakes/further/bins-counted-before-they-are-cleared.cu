// No barrier lies between clearing a shared histogram and counting into it.
// expect: race
#include "buffer.h"

const int BINS = 64;

__global__ void histogram(int *out) {
    __shared__ int bins[BINS];
    int t = threadIdx.x;
    bins[t] = 0; // HERE
#ifdef FIXED
    __syncthreads();
#endif
    atomicAdd(&bins[(t + 32) % BINS], 1); // HERE
    __syncthreads();
    out[t] = bins[t];
}

int main() {
    int out[BINS], *d_out;
    cudaMalloc(&d_out, sizeof out);
    histogram<<<1, BINS>>>(d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    cudaFree(d_out);
    return verdict(out[0] == 1 && out[BINS - 1] == 1);
}
