// Both rows of a block of one warp stage their values in the same shared row, which has been cleared before.
// expect: race
// says: two threads of one warp
#include "buffer.h"

const int W = 16, H = 2;

__global__ void reverseRows(int *out) {
    __shared__ int staged[H][W];
    int x = threadIdx.x, y = threadIdx.y;
    staged[y][x] = 0;
    __syncthreads();
#ifdef FIXED
    int row = y;
#else
    int row = 0;
#endif
    staged[row][x] = y * W + x; // HERE
    __syncthreads();
    out[y * W + x] = staged[y][W - 1 - x];
}

int main() {
    int out[H][W], *d_out;
    cudaMalloc(&d_out, sizeof out);
    reverseRows<<<1, dim3(W, H)>>>(d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    cudaFree(d_out);
    return verdict(out[0][0] == W - 1 && out[1][0] == 2 * W - 1);
}
