// Each thread also stores an alpha that the image does not have, which lands on its neighbour's red.
// expect: race
#include "buffer.h"

const int N = 1000;

__global__ void paint(unsigned char *rgb) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N - 1) return;
    for (int c = 0; c < 3; c++) rgb[3 * i + c] = 10 * c; // HERE
#ifndef FIXED
    rgb[3 * i + 3] = 255; // HERE
#endif
}

int main() {
    std::vector<unsigned char> rgb(3 * N);
    unsigned char *d_rgb;
    cudaMalloc(&d_rgb, rgb.size());
    paint<<<(N + 255) / 256, 256>>>(d_rgb);
    cudaMemcpy(rgb.data(), d_rgb, rgb.size(), cudaMemcpyDeviceToHost);
    cudaFree(d_rgb);
    return verdict(rgb[3] == 0 && rgb[5] == 20);
}
