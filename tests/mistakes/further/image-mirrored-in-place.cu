// Each thread reads the pixel that its mirror image writes.
// expect: race
// says: mirror image
#include "buffer.h"

__global__ void mirror(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    out[y * width + x] = in[y * width + width - 1 - x]; // HERE
}

int main() {
    Buffer image(100 * 60, 1), other(100 * 60);
#ifdef FIXED
    Buffer &result = other;
#else
    Buffer &result = image;
#endif
    mirror<<<dim3(7, 4), dim3(16, 16)>>>(image.data, result.data, 100, 60);
    return verdict(result.download()[99] == 0);
}
