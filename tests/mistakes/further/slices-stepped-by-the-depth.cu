// The slices of a volume are stepped by its width times its depth.
// expect: race
// says: slices were stepped by 200 elements, but each has 600
#include "buffer.h"

const int W = 20, H = 30, D = 10;

__global__ void number(const float *in, float *out, int width, int height, int depth) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= width || y >= height || z >= depth) return;
#ifdef FIXED
    int i = z * width * height + y * width + x;
#else
    int i = z * width * depth + y * width + x;
#endif
    out[i] = in[i] + z; // HERE
}

int main() {
    Buffer in = ones(W * H * D), out(W * H * D);
    dim3 block(8, 8, 4), grid((W + 7) / 8, (H + 7) / 8, (D + 3) / 4);
    number<<<grid, block>>>(in.data, out.data, W, H, D);
    return verdict(out.download().back() == D);
}
