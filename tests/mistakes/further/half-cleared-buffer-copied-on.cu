// A fill counts elements, and the gap shows only in a copy of that buffer.
// expect: uninitialized
// says: `cudaMemset` fell short
#include "buffer.h"

const int W = 100, H = 60;

__global__ void addTo(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    out[y * width + x] += in[y * width + x]; // HERE
}

int main() {
    Buffer in = ones(W * H), out(W * H);
    float *d_zeros;
    cudaMalloc(&d_zeros, W * H * sizeof(float));
#ifdef FIXED
    cudaMemset(d_zeros, 0, W * H * sizeof(float));
#else
    cudaMemset(d_zeros, 0, W * H);
#endif
    cudaMemcpy(out.data, d_zeros, W * H * sizeof(float), cudaMemcpyDeviceToDevice);
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
    addTo<<<grid, block>>>(in.data, out.data, W, H);
    cudaFree(d_zeros);
    return verdict(out.download().back() == 1);
}
