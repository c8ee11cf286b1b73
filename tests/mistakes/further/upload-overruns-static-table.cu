// A static table is uploaded with the size of a larger one.
// expect: copy-out-of-bounds
#include "buffer.h"

float small[24] = {1}, large[48] = {2};

int main() {
    float *d_table;
    cudaMalloc(&d_table, sizeof large);
#ifdef FIXED
    bool ok = cudaMemcpy(d_table, small, sizeof small, cudaMemcpyHostToDevice) == cudaSuccess;
#else
    bool ok = cudaMemcpy(d_table, small, sizeof large, cudaMemcpyHostToDevice) == cudaSuccess; // HERE
#endif
    cudaFree(d_table);
    return verdict(ok);
}
