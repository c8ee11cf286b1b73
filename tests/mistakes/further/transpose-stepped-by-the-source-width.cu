// The result of a transpose is indexed with the source's width.
// expect: out-of-bounds
// says: stepped by 100 elements, but each has 60
#include "buffer.h"

const int W = 100, H = 60;

__global__ void transpose(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
#ifdef FIXED
    out[x * height + y] = in[y * width + x];
#else
    out[x * width + y] = in[y * width + x]; // HERE
#endif
}

int main() {
    Buffer in = ones(W * H), out(W * H);
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
    transpose<<<grid, block>>>(in.data, out.data, W, H);
    return verdict(out.download().back() == 1);
}
