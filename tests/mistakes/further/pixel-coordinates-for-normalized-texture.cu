// The description was copied from a sample that uses normalized coordinates.
// expect: texture-mismatch
// says: set `normalizedCoords` to 0
#include "buffer.h"

const int W = 64, H = 32;

__global__ void sample(cudaTextureObject_t texture, float *out) {
    int x = threadIdx.x, y = blockIdx.x;
    out[y * W + x] = tex2D<float>(texture, x + 0.5f, y + 0.5f); // HERE
}

int main() {
    cudaTextureDesc sampling = {{cudaAddressModeClamp, cudaAddressModeClamp}};
#ifndef FIXED
    sampling.normalizedCoords = 1;
#endif
    Image image(multiples_of(1, W * H), W, sampling);
    Buffer out(W * H);
    sample<<<H, W>>>(image.texture, out.data);
    return verdict(out.download()[3 * W + 5] == 3 * W + 5);
}
