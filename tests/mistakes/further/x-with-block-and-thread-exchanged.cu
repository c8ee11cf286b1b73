// `threadIdx` is scaled in place of `blockIdx`.
// expect: race|partial-result
// says: x comes to `threadIdx.x * blockDim.x + blockIdx.x`
#include "buffer.h"

__global__ void ramp(float *out, int width, int height) {
#ifdef FIXED
    int x = blockIdx.x * blockDim.x + threadIdx.x;
#else
    int x = threadIdx.x * blockDim.x + blockIdx.x;
#endif
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = y * width + x; // HERE
}

int main() { return ramps(ramp, 100, 60, dim3(16, 16)); }
