// Neither a launch nor the host writes the end of a result in managed memory.
// expect: partial-result
// says: leaves 3 of 1,003
#include "buffer.h"

const int N = 1003, EACH = N / 4;

__global__ void fill(float *chunk) { chunk[threadIdx.x] = 1; }

int main() {
    float *values;
    cudaMallocManaged(&values, N * sizeof *values);
    for (int i = 0; i < 4; i++) fill<<<1, EACH>>>(values + i * EACH); // HERE
    cudaDeviceSynchronize();
#ifdef FIXED
    for (int i = 4 * EACH; i < N; i++) values[i] = 1;
#endif
    bool right = values[N - 1] == 1;
    cudaFree(values);
    return verdict(right);
}
