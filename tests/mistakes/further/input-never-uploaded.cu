// The kernel only moves pixels, from an image that was allocated and never filled.
// expect: uninitialized
// says: no copy or fill has written
#include "buffer.h"

const int W = 60, H = 20;

__global__ void mirror(const float *in, float *out, size_t stride) {
    out[blockIdx.x * stride + threadIdx.x] = in[blockIdx.x * stride + W - 1 - threadIdx.x]; // HERE
}

int main() {
    std::vector<float> image(W * H, 5);
    float *d_in, *d_out;
    size_t pitch, rowBytes = W * sizeof(float);
    cudaMallocPitch(&d_in, &pitch, rowBytes, H);
    cudaMallocPitch(&d_out, &pitch, rowBytes, H);
#ifdef FIXED
    cudaMemcpy2D(d_in, pitch, image.data(), rowBytes, rowBytes, H, cudaMemcpyHostToDevice);
#else
    cudaMemcpy2D(d_out, pitch, image.data(), rowBytes, rowBytes, H, cudaMemcpyHostToDevice);
#endif
    mirror<<<H, W>>>(d_in, d_out, pitch / sizeof(float));
    cudaMemcpy2D(image.data(), rowBytes, d_out, pitch, rowBytes, H, cudaMemcpyDeviceToHost);
    cudaFree(d_in);
    cudaFree(d_out);
    return verdict(image.back() == 5);
}
