// Coordinates from 0 to 1 reach only the first texel unless the texture is normalized.
// expect: texture-mismatch
// says: the first of 64 columns
#include "buffer.h"

const int W = 64, H = 32;

__global__ void copy(cudaTextureObject_t texture, float *out) {
    int x = threadIdx.x, y = blockIdx.x;
    out[y * W + x] = tex2D<float>(texture, (x + 0.5f) / W, (y + 0.5f) / H); // HERE
}

int main() {
    cudaTextureDesc description = {};
#ifdef FIXED
    description.normalizedCoords = 1;
#endif
    Image image(multiples_of(1, W * H), W, description);
    Buffer out(W * H);
    copy<<<H, W>>>(image.texture, out.data);
    return verdict(out.download() == multiples_of(1, W * H));
}
