// Every row is stored in the first.
// expect: race|partial-result
// says: differ only in y, and the index is their x
#include "buffer.h"

__global__ void ramp(float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
#ifdef FIXED
    out[y * width + x] = y * width + x;
#else
    out[x] = y * width + x; // HERE
#endif
}

int main() { return ramps(ramp, 100, 60, dim3(16, 16)); }
