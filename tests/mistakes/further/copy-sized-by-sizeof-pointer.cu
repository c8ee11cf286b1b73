// `sizeof` of a pointer is 8, whatever it points to.
// expect: partial-result
// says: the size should be 800 bytes
#include "buffer.h"

#include <cstdlib>

const int N = 200;

__global__ void square(float *values) { values[threadIdx.x] *= values[threadIdx.x]; }

int main() {
    float *values = (float *)malloc(N * sizeof(float)), *d_values;
    for (int i = 0; i < N; i++) values[i] = i;
    cudaMalloc(&d_values, N * sizeof(float));
    cudaMemcpy(d_values, values, N * sizeof(float), cudaMemcpyHostToDevice);
    square<<<1, N>>>(d_values);
#ifdef FIXED
    cudaMemcpy(values, d_values, N * sizeof(float), cudaMemcpyDeviceToHost);
#else
    cudaMemcpy(values, d_values, sizeof(values), cudaMemcpyDeviceToHost); // HERE
#endif
    float last = values[N - 1];
    cudaFree(d_values);
    free(values);
    return verdict(last == (N - 1) * (N - 1));
}
