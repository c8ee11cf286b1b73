// An image in an array is read as if it were linear memory.
// expect: texture-mismatch
// says: not linear memory
#include "buffer.h"

const int W = 64, H = 32;

__global__ void sample(cudaTextureObject_t texture, float *out) {
    int x = threadIdx.x, y = blockIdx.x;
#ifdef FIXED
    out[y * W + x] = tex2D<float>(texture, x + 0.5f, y + 0.5f);
#else
    out[y * W + x] = tex1Dfetch<float>(texture, y * W + x); // HERE
#endif
}

int main() {
    cudaTextureDesc sampling = {{cudaAddressModeClamp, cudaAddressModeClamp}};
    Image image(multiples_of(1, W * H), W, sampling);
    Buffer out(W * H);
    sample<<<H, W>>>(image.texture, out.data);
    return verdict(out.download()[3 * W + 5] == 3 * W + 5);
}
