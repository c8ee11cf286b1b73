// The blocks have three dimensions, and the grid only two.
// expect: partial-result
// says: 24 x 32 x 4 threads for 20 x 30 x 10 elements
#include "buffer.h"

const int W = 20, H = 30, D = 10;

__global__ void twice(const float *in, float *out, int width, int height, int depth) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= width || y >= height || z >= depth) return;
    int i = (z * height + y) * width + x;
    out[i] = 2 * in[i];
}

int main() {
    Buffer in = ones(W * H * D), out(W * H * D);
#ifdef FIXED
    dim3 block(8, 8, 4), grid((W + 7) / 8, (H + 7) / 8, (D + 3) / 4);
#else
    dim3 block(8, 8, 4), grid((W + 7) / 8, (H + 7) / 8);
#endif
    twice<<<grid, block>>>(in.data, out.data, W, H, D); // HERE
    return verdict(out.download().back() == 2);
}
