// Both copies are given the number of elements, so three quarters of the vector never change.
// expect: partial-result
// says: the size should be 4,000 bytes
#include "buffer.h"

const int N = 1000;

__global__ void square(float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] *= values[i];
}

int main() {
    std::vector<float> values(N, 3);
    float *d_values;
    cudaMalloc(&d_values, N * sizeof(float));
#ifdef FIXED
    size_t size = N * sizeof(float);
#else
    size_t size = N;
#endif
    cudaMemcpy(d_values, values.data(), size, cudaMemcpyHostToDevice); // HERE
    square<<<(N + 255) / 256, 256>>>(d_values, N);
    cudaMemcpy(values.data(), d_values, size, cudaMemcpyDeviceToHost); // HERE
    cudaFree(d_values);
    return verdict(values.back() == 9);
}
