// A kernel that uses y is launched with a one-dimensional grid.
// expect: partial-result
// says: 4,096 x 1 threads for 64 x 64 elements
#include "buffer.h"

const int W = 64, H = 64;

__global__ void addOne(float *image, size_t pitch, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) ((float *)((char *)image + y * pitch))[x] += 1;
}

int main() {
    static float image[H][W];
    float *d_image;
    size_t pitch;
    cudaMallocPitch(&d_image, &pitch, sizeof image[0], H);
    cudaMemcpy2D(d_image, pitch, image, sizeof image[0], sizeof image[0], H, cudaMemcpyHostToDevice);
#ifdef FIXED
    addOne<<<dim3(W / 16, H / 16), dim3(16, 16)>>>(d_image, pitch, W, H);
#else
    addOne<<<W * H / 256, 256>>>(d_image, pitch, W, H); // HERE
#endif
    cudaMemcpy2D(image, sizeof image[0], d_image, pitch, sizeof image[0], H, cudaMemcpyDeviceToHost);
    cudaFree(d_image);
    return verdict(image[H - 1][0] == 1);
}
