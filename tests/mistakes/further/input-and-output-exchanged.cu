// The launch passes the result where the kernel takes its input.
// expect: uninitialized
// says: the order of the launch's arguments
#include "buffer.h"

const int W = 100, H = 60;

__global__ void twice(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    out[y * width + x] = 2 * in[y * width + x]; // HERE
}

int main() {
    Buffer in = ones(W * H), out(W * H);
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
#ifdef FIXED
    twice<<<grid, block>>>(in.data, out.data, W, H);
#else
    twice<<<grid, block>>>(out.data, in.data, W, H);
#endif
    return verdict(out.download().back() == 2);
}
