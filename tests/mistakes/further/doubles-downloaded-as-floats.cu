// The type became double, but one `sizeof(float)` stayed.
// expect: partial-result
// says: 4 bytes for each of 1,000 elements
#include "buffer.h"

const int N = 1000;

__global__ void halves(double *values, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] = i / 2.0;
}

int main() {
    std::vector<double> values(N);
    double *d_values;
    cudaMalloc(&d_values, N * sizeof(double));
    halves<<<4, 256>>>(d_values, N);
#ifdef FIXED
    cudaMemcpy(values.data(), d_values, N * sizeof(double), cudaMemcpyDeviceToHost);
#else
    cudaMemcpy(values.data(), d_values, N * sizeof(float), cudaMemcpyDeviceToHost); // HERE
#endif
    cudaFree(d_values);
    return verdict(values.back() == (N - 1) / 2.0);
}
