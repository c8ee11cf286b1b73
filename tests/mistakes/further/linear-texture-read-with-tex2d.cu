// A texture of linear memory has no rows.
// expect: texture-mismatch
// says: as if it were an image
#include "buffer.h"

__global__ void fetch(cudaTextureObject_t texture, float *out) {
    int x = threadIdx.x, y = blockIdx.x;
#ifdef FIXED
    out[y * 32 + x] = tex1Dfetch<float>(texture, y * 32 + x);
#else
    out[y * 32 + x] = tex2D<float>(texture, x, y); // HERE
#endif
}

int main() {
    Buffer in(32 * 8, 1), out(32 * 8);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {in.data, cudaCreateChannelDesc<float>(), in.count * sizeof(float)};
    cudaTextureDesc description = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    fetch<<<8, 32>>>(texture, out.data);
    bool right = out.download() == in.download();
    cudaDestroyTextureObject(texture);
    return verdict(right);
}
