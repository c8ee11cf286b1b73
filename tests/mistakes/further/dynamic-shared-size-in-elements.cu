// The launch gives the size of dynamic shared memory in floats.
// expect: out-of-bounds
#include "buffer.h"

const int N = 64;

__global__ void reverse(float *v) {
    extern __shared__ float stage[];
    stage[threadIdx.x] = threadIdx.x; // HERE
    __syncthreads();
    v[threadIdx.x] = stage[N - 1 - threadIdx.x];
}

int main() {
    float v[N] = {}, *d_v;
    cudaMalloc(&d_v, sizeof v);
#ifdef FIXED
    reverse<<<1, N, N * sizeof(float)>>>(d_v);
#else
    reverse<<<1, N, N>>>(d_v);
#endif
    cudaMemcpy(v, d_v, sizeof v, cudaMemcpyDeviceToHost);
    cudaFree(d_v);
    return verdict(v[0] == N - 1);
}
