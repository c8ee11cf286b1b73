// The width given to cudaMallocPitch counts floats, and the rows happen to fit in the padding.
// expect: pitch-padding
#include "buffer.h"

const int W = 100, H = 4;

int main() {
    std::vector<float> host(W * H);
    float *d_m;
    size_t pitch, rowBytes = W * sizeof(float);
#ifdef FIXED
    cudaMallocPitch(&d_m, &pitch, rowBytes, H);
#else
    cudaMallocPitch(&d_m, &pitch, W, H);
#endif
    bool ok = !cudaMemcpy2D(d_m, pitch, host.data(), rowBytes, rowBytes, H, cudaMemcpyHostToDevice); // HERE
    cudaFree(d_m);
    return verdict(ok);
}
