// A thread's own array is filled only as far as its count, and then read by an index beyond that.
// expect: uninitialized
#include "buffer.h"

__device__ __noinline__ int pick(const int *values, int index) {
    return values[index] + 1; // HERE
}

__global__ void lookup(int *out, int count) {
    int values[16];
    for (int i = 0; i < count; i++) values[i] = i;
    out[threadIdx.x] = pick(values, threadIdx.x); // HERE
}

int main() {
    int out[16], *d_out;
    cudaMalloc(&d_out, sizeof out);
#ifdef FIXED
    lookup<<<1, 16>>>(d_out, 16);
#else
    lookup<<<1, 16>>>(d_out, 12);
#endif
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    cudaFree(d_out);
    return verdict(out[15] == 16);
}
