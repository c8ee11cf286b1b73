// A crop is stored with the width of the image that it comes from.
// expect: out-of-bounds
// says: by its own width
#include "buffer.h"

__global__ void ramp(float *out, int width, int height, int sourceWidth) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
#ifdef FIXED
    out[y * width + x] = y * width + x;
#else
    out[y * sourceWidth + x] = y * width + x; // HERE
#endif
}

int main() { return ramps(ramp, 100, 60, dim3(16, 16), 130); }
