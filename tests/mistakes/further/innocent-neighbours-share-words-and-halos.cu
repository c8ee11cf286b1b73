// Nothing is wrong: threads write neighbouring bytes, blocks write equal halos, and half-warps synchronise on their
// own. expect: none
#include "buffer.h"

const int BLOCKS = 600, THREADS = 32, N = BLOCKS * THREADS;

__global__ void paint(unsigned char *rgb, int *ramp) {
    __shared__ short slots[THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    slots[t] = t;
    __syncwarp(t < 16 ? 0xffff : 0xffff0000);
    for (int c = 0; c < 3; c++) rgb[3 * i + c] = slots[t ^ 15] + c;
    ramp[i] = i;
    ramp[i + 7] = i + 7;
}

int main() {
    unsigned char pixel[3], *d_rgb;
    int last = 0, *d_ramp;
    cudaMalloc(&d_rgb, 3 * N);
    cudaMalloc(&d_ramp, (N + 7) * sizeof(int));
    paint<<<BLOCKS, THREADS>>>(d_rgb, d_ramp);
    cudaMemcpy(pixel, d_rgb, 3, cudaMemcpyDeviceToHost);
    cudaMemcpy(&last, d_ramp + N + 6, sizeof last, cudaMemcpyDeviceToHost);
    cudaFree(d_rgb);
    cudaFree(d_ramp);
    return verdict(pixel[2] == 17 && last == N + 6);
}
