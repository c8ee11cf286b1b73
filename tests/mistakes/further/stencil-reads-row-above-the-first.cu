// A vertical filter has no guard at the top edge.
// expect: out-of-bounds
// says: row -1, column 0
#include "buffer.h"

const int W = 64, H = 32;

__global__ void gradient(const float *in, float *out, size_t pitch) {
    int x = threadIdx.x, y = blockIdx.x, stride = pitch / sizeof(float);
#ifdef FIXED
    out[y * stride + x] = in[y * stride + x] - in[max(y - 1, 0) * stride + x];
#else
    out[y * stride + x] = in[y * stride + x] - in[(y - 1) * stride + x]; // HERE
#endif
}

int main() {
    float *d_in, *d_out;
    size_t pitch;
    cudaMallocPitch(&d_out, &pitch, W * sizeof(float), H);
    cudaMallocPitch(&d_in, &pitch, W * sizeof(float), H);
    cudaMemset2D(d_in, pitch, 0, W * sizeof(float), H);
    gradient<<<H, W>>>(d_in, d_out, pitch);
    cudaError_t error = cudaDeviceSynchronize();
    cudaFree(d_in);
    cudaFree(d_out);
    return verdict(error == cudaSuccess);
}
