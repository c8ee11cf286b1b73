// The guard compares x with the height.
// expect: partial-result
// says: x is kept below 48 and y below 80
#include "buffer.h"

const int W = 80, H = 48;

__global__ void twice(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
#ifdef FIXED
    if (x >= width || y >= height) return;
#else
    if (x >= height || y >= width) return;
#endif
    out[y * width + x] = 2 * in[y * width + x]; // HERE
}

int main() {
    Buffer in = ones(W * H), out(W * H);
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
    twice<<<grid, block>>>(in.data, out.data, W, H);
    return verdict(out.download().back() == 2);
}
