// A kernel fills a pitched image with a flat index.
// expect: pitch-padding
#include "buffer.h"

const int W = 100, H = 20;

__global__ void fill(int *m, size_t pitch) {
    int x = threadIdx.x, y = blockIdx.x;
#ifdef FIXED
    m[y * (pitch / sizeof(int)) + x] = 7;
#else
    m[y * W + x] = 7; // HERE
#endif
}

int main() {
    std::vector<int> host(W * H);
    int *d_m;
    size_t pitch, rowBytes = W * sizeof(int);
    cudaMallocPitch(&d_m, &pitch, rowBytes, H);
    fill<<<H, W>>>(d_m, pitch);
    cudaMemcpy2D(host.data(), rowBytes, d_m, pitch, rowBytes, H, cudaMemcpyDeviceToHost);
    cudaFree(d_m);
    return verdict(host == std::vector<int>(W * H, 7));
}
