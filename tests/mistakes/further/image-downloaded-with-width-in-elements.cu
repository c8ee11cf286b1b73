// The download takes the left quarter of each row.
// expect: partial-result
// says: the width should be 400 bytes
#include "buffer.h"

const int W = 100, H = 60;

__global__ void ramp(float *image, size_t pitch) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < W && y < H) ((float *)((char *)image + y * pitch))[x] = x + y;
}

int main() {
    static float image[H][W];
    float *d_image;
    size_t pitch;
    cudaMallocPitch(&d_image, &pitch, W * sizeof(float), H);
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
    ramp<<<grid, block>>>(d_image, pitch);
#ifdef FIXED
    size_t width = W * sizeof(float);
#else
    size_t width = W;
#endif
    cudaMemcpy2D(image, sizeof image[0], d_image, pitch, width, H, cudaMemcpyDeviceToHost); // HERE
    cudaFree(d_image);
    return verdict(image[H - 1][W - 1] == W + H - 2);
}
