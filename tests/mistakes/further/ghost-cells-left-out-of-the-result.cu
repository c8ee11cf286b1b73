// The kernel is given the sides with their border, and its result is allocated without.
// expect: out-of-bounds
// says: given 102 x 62 elements
#include "buffer.h"

const int W = 102, H = 62;
#ifdef FIXED
const int RESULTS = W * H;
#else
const int RESULTS = (W - 2) * (H - 2);
#endif

__global__ void twice(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    out[y * width + x] = 2 * in[y * width + x]; // HERE
}

int main() {
    Buffer in = ones(W * H), out(RESULTS);
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
    twice<<<grid, block>>>(in.data, out.data, W, H);
    return verdict(out.download().back() == 2);
}
