// Integer division drops the last block.
// expect: partial-result
// says: 768 threads for 1,000 elements
#include "buffer.h"

const int N = 1000;

__global__ void scale(double *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] *= 2;
}

int main() {
    double *values;
    cudaMallocManaged(&values, N * sizeof *values);
    for (int i = 0; i < N; i++) values[i] = 1;
#ifdef FIXED
    int blocks = (N + 255) / 256;
#else
    int blocks = N / 256;
#endif
    scale<<<blocks, 256>>>(values, N); // HERE
    cudaDeviceSynchronize();
    double last = values[N - 1];
    cudaFree(values);
    return verdict(last == 2);
}
