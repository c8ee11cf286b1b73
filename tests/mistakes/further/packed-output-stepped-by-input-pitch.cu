// One pitch serves both images, but only the input is pitched.
// expect: out-of-bounds
// says: the pitch of another allocation
#include "buffer.h"

const int W = 100, H = 60;

__global__ void negate(const float *in, size_t pitch, float *out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= W || y >= H) return;
    float value = ((const float *)((const char *)in + y * pitch))[x];
#ifdef FIXED
    out[y * W + x] = 1 - value;
#else
    ((float *)((char *)out + y * pitch))[x] = 1 - value; // HERE
#endif
}

int main() {
    float *in, *out, last = 0;
    size_t pitch;
    cudaMallocPitch(&in, &pitch, W * sizeof(float), H);
    cudaMemset2D(in, pitch, 0, W * sizeof(float), H);
    cudaMalloc(&out, W * H * sizeof(float));
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
    negate<<<grid, block>>>(in, pitch, out);
    cudaMemcpy(&last, out + W * H - 1, sizeof last, cudaMemcpyDeviceToHost);
    cudaFree(out);
    cudaFree(in);
    return verdict(last == 1);
}
