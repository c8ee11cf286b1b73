// The vector object is copied in place of its elements.
// expect: copy-out-of-bounds
// says: pass its `data()`
#include "buffer.h"

const int N = 1000;

int main() {
    std::vector<float> values(N, 1);
    float *d_values;
    cudaMalloc(&d_values, N * sizeof(float));
#ifdef FIXED
    const void *source = values.data();
#else
    const void *source = &values;
#endif
    cudaError_t error = cudaMemcpy(d_values, source, N * sizeof(float), cudaMemcpyHostToDevice); // HERE
    cudaFree(d_values);
    return verdict(error == cudaSuccess);
}
