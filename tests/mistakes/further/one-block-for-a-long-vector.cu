// One block of threads is launched for a vector that needs forty.
// expect: partial-result
// says: 256 threads for 10,000 elements
#include "buffer.h"

const int N = 10000;

__global__ void twice(float *values, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] *= 2;
}

int main() {
    std::vector<float> values(N, 3);
    float *d_values;
    cudaMalloc(&d_values, N * sizeof(float));
    cudaMemcpy(d_values, values.data(), N * sizeof(float), cudaMemcpyHostToDevice);
#ifdef FIXED
    int blocks = (N + 255) / 256;
#else
    int blocks = 1;
#endif
    twice<<<blocks, 256>>>(d_values, N); // HERE
    cudaMemcpy(values.data(), d_values, N * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_values);
    return verdict(values.back() == 6);
}
