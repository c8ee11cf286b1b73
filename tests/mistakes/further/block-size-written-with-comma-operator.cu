// `(16, 16)` is 16, so each block has a single row.
// expect: partial-result
// says: keeps only the last
#include "buffer.h"

const int W = 100, H = 60;

__global__ void fill(float *image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) image[y * width + x] = 1;
}

int main() {
    static float image[H][W];
    float *d_image;
    cudaMalloc(&d_image, sizeof image);
#ifdef FIXED
    dim3 block(16, 16);
#else
    dim3 block = (16, 16);
#endif
    fill<<<dim3((W + 15) / 16, (H + 15) / 16), block>>>(d_image, W, H); // HERE
    cudaMemcpy(image, d_image, sizeof image, cudaMemcpyDeviceToHost);
    cudaFree(d_image);
    return verdict(image[H - 1][W - 1] == 1);
}
