// 1080 is not a multiple of 16, so the last eight rows of an RGB frame stay as they were.
// expect: partial-result
// says: 1,920 x 1,072 threads for 1,920 x 1,080 elements
#include "buffer.h"

const int W = 1920, H = 1080;

__global__ void invert(unsigned char *rgb, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    for (int i = 3 * (y * width + x), end = i + 3; i < end; i++) rgb[i] = 255 - rgb[i];
}

int main() {
    std::vector<unsigned char> frame(3 * W * H, 55);
    unsigned char *d_frame;
    cudaMalloc(&d_frame, frame.size());
    cudaMemcpy(d_frame, frame.data(), frame.size(), cudaMemcpyHostToDevice);
#ifdef FIXED
    dim3 grid((W + 15) / 16, (H + 15) / 16);
#else
    dim3 grid(W / 16, H / 16);
#endif
    invert<<<grid, dim3(16, 16)>>>(d_frame, W, H); // HERE
    cudaMemcpy(frame.data(), d_frame, frame.size(), cudaMemcpyDeviceToHost);
    cudaFree(d_frame);
    return verdict(frame.back() == 200);
}
