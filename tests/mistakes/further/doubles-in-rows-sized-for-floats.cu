// The kernel was changed to double precision, and the allocation was not.
// expect: out-of-bounds
// says: if each had 4 bytes, but each has 8
#include "buffer.h"

const int W = 100, H = 60;

__global__ void clear(double *matrix, size_t pitch, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) ((double *)((char *)matrix + y * pitch))[x] = 0; // HERE
}

int main() {
    double *matrix;
    size_t pitch;
#ifdef FIXED
    cudaMallocPitch(&matrix, &pitch, W * sizeof *matrix, H);
#else
    cudaMallocPitch(&matrix, &pitch, W * sizeof(float), H);
#endif
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
    clear<<<grid, block>>>(matrix, pitch, W, H);
    cudaError_t error = cudaDeviceSynchronize();
    cudaFree(matrix);
    return verdict(error == cudaSuccess);
}
