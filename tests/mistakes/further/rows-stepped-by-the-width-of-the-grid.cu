// The grid is wider than the image.
// expect: out-of-bounds
// says: the grid's is rounded up
#include "buffer.h"

__global__ void ramp(float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
#ifdef FIXED
    out[y * width + x] = y * width + x;
#else
    out[y * gridDim.x * blockDim.x + x] = y * width + x; // HERE
#endif
}

int main() { return ramps(ramp, 100, 60, dim3(16, 16)); }
