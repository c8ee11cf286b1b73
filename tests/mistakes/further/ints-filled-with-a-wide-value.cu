// cudaMemset is taken to set each `int`.
// expect: fill-value
// says: 1000 sets each byte to 0xe8
#include "buffer.h"

#include <cuda.h>

const int N = 64;

int main() {
    int distances[N], *d_distances;
    cudaMalloc(&d_distances, sizeof distances);
#ifdef FIXED
    cuMemsetD32((CUdeviceptr)d_distances, 1000, N);
#else
    cudaMemset(d_distances, 1000, sizeof distances); // HERE
#endif
    cudaMemcpy(distances, d_distances, sizeof distances, cudaMemcpyDeviceToHost);
    cudaFree(d_distances);
    return verdict(distances[N - 1] == 1000);
}
