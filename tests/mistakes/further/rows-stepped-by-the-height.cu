// The index works for square images only.
// expect: race
// says: by the width, not the height
#include <cstdio>

const int W = 100, H = 60;

__global__ void columns(float *image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
#ifdef FIXED
    image[y * width + x] = x;
#else
    image[y * height + x] = x; // HERE
#endif
}

int main() {
    static float image[H][W];
    float *d_image;
    cudaMalloc(&d_image, sizeof image);
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
    columns<<<grid, block>>>(d_image, W, H);
    cudaMemcpy(image, d_image, sizeof image, cudaMemcpyDeviceToHost);
    cudaFree(d_image);
    bool right = image[H - 1][7] == 7;
    puts(right ? "ok" : "wrong");
    return !right;
}
