// A buffer from cudaMalloc is indexed with the pitch of another.
// expect: out-of-bounds
// says: the pitch of another allocation
#include "buffer.h"

const int W = 100, H = 50;

__global__ void negate(const float *in, size_t pitch, float *out) {
    int x = threadIdx.x, y = blockIdx.x, i = y * (pitch / sizeof(float)) + x;
#ifdef FIXED
    out[y * W + x] = -in[i];
#else
    out[i] = -in[i]; // HERE
#endif
}

int main() {
    float *d_in, *d_out;
    size_t pitch;
    cudaMallocPitch(&d_in, &pitch, W * sizeof(float), H);
    cudaMalloc(&d_out, W * H * sizeof(float));
    cudaMemset2D(d_in, pitch, 0, W * sizeof(float), H);
    negate<<<H, W>>>(d_in, pitch, d_out);
    cudaError_t error = cudaDeviceSynchronize();
    cudaFree(d_in);
    cudaFree(d_out);
    return verdict(error == cudaSuccess);
}
