// An 8-bit texture is read with tex2D<float>, but nothing asks for its texels to be converted.
// expect: texture-mismatch
// says: cudaReadModeNormalizedFloat
#include "buffer.h"

const int W = 64, H = 32;

__global__ void sample(cudaTextureObject_t texture, float *out) {
    int x = threadIdx.x, y = blockIdx.x;
    out[y * W + x] = tex2D<float>(texture, x + 0.5f, y + 0.5f); // HERE
}

int main() {
    cudaTextureDesc sampling = {{cudaAddressModeClamp, cudaAddressModeClamp}};
#ifdef FIXED
    sampling.readMode = cudaReadModeNormalizedFloat;
#endif
    Image image(std::vector<unsigned char>(W * H, 255), W, sampling);
    Buffer out(W * H);
    sample<<<H, W>>>(image.texture, out.data);
    return verdict(out.download().back() == 1);
}
