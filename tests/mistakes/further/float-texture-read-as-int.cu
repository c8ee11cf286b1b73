// A texture of floats, made from normalized bytes, is read with the bytes' type.
// expect: texture-mismatch
// says: returns floats
#include "buffer.h"

const int W = 32, H = 8;

#ifdef FIXED
__global__ void sample(cudaTextureObject_t texture, float *out) {
    out[threadIdx.x] = tex2D<float>(texture, threadIdx.x, 0);
}
#else
__global__ void sample(cudaTextureObject_t texture, float *out) {
    out[threadIdx.x] = tex2D<unsigned char>(texture, threadIdx.x, 0) / 255.0f; // HERE
}
#endif

int main() {
    cudaTextureDesc description = {};
    description.readMode = cudaReadModeNormalizedFloat;
    Image image(std::vector<unsigned char>(W * H, 255), W, description);
    Buffer out(W);
    sample<<<1, W>>>(image.texture, out.data);
    return verdict(out.download()[3] == 1);
}
