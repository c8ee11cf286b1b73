// A pitch is not a whole number of 12-byte elements.
// expect: pitch-padding
// says: rounded down to whole elements of 12 bytes
#include "buffer.h"

const int W = 50, H = 40;

__global__ void paint(float3 *image, size_t pitch) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= W || y >= H) return;
#ifdef FIXED
    float3 *row = (float3 *)((char *)image + y * pitch);
#else
    float3 *row = image + y * (pitch / sizeof(float3));
#endif
    row[x] = make_float3(x, y, 1); // HERE
}

int main() {
    static float3 image[H][W];
    float3 *d_image;
    size_t pitch;
    cudaMallocPitch(&d_image, &pitch, sizeof image[0], H);
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
    paint<<<grid, block>>>(d_image, pitch);
    cudaMemcpy2D(image, sizeof image[0], d_image, pitch, sizeof image[0], H, cudaMemcpyDeviceToHost);
    cudaFree(d_image);
    return verdict(image[H - 1][7].x == 7);
}
