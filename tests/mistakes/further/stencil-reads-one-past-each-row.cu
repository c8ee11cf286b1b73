// The last thread of each row takes its right-hand neighbour from the padding.
// expect: pitch-padding
#include "buffer.h"

const int W = 37, H = 5;

__global__ void slope(const float *m, size_t pitch, float *out) {
    int x = threadIdx.x, y = blockIdx.x;
    const float *row = (const float *)((const char *)m + y * pitch);
#ifdef FIXED
    out[y * W + x] = row[min(x + 1, W - 1)] - row[x];
#else
    out[y * W + x] = row[x + 1] - row[x]; // HERE
#endif
}

int main() {
    std::vector<float> host(W * H, 4);
    float *d_m, *d_out;
    size_t pitch, rowBytes = W * sizeof(float);
    cudaMallocPitch(&d_m, &pitch, rowBytes, H);
    cudaMalloc(&d_out, rowBytes * H);
    cudaMemcpy2D(d_m, pitch, host.data(), rowBytes, rowBytes, H, cudaMemcpyHostToDevice);
    slope<<<H, W>>>(d_m, pitch, d_out);
    cudaMemcpy(host.data(), d_out, rowBytes * H, cudaMemcpyDeviceToHost);
    cudaFree(d_m);
    cudaFree(d_out);
    return verdict(host == std::vector<float>(W * H, 0));
}
