// The line for y is a copy of that for x, with one `.x` left at its end.
// expect: race|partial-result
// says: y comes to `blockIdx.y * blockDim.y + threadIdx.x`
#include "buffer.h"

__global__ void ramp(float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef FIXED
    int y = blockIdx.y * blockDim.y + threadIdx.y;
#else
    int y = blockIdx.y * blockDim.y + threadIdx.x;
#endif
    if (x < width && y < height) out[y * width + x] = y * width + x; // HERE
}

int main() { return ramps(ramp, 100, 60, dim3(16, 16)); }
