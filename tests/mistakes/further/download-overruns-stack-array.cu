// Doubles are downloaded into a local array of floats.
// expect: copy-out-of-bounds
#include "buffer.h"

int main() {
    double *d_v;
    cudaMalloc(&d_v, 8 * sizeof(double));
    cudaMemset(d_v, 0, 8 * sizeof(double));
#ifdef FIXED
    double v[8] = {1};
#else
    float v[8] = {1};
#endif
    cudaMemcpy(v, d_v, 8 * sizeof(double), cudaMemcpyDeviceToHost); // HERE
    cudaFree(d_v);
    return verdict(v[0] == 0);
}
