// A layered texture is read with `tex3D`.
// expect: texture-mismatch
// says: confuses the layers
#include "buffer.h"

__global__ void fetch(cudaTextureObject_t texture, float *out) {
    int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
#ifdef FIXED
    out[(z * 4 + y) * 8 + x] = tex2DLayered<float>(texture, x, y, z);
#else
    out[(z * 4 + y) * 8 + x] = tex3D<float>(texture, x, y, z); // HERE
#endif
}

int main() {
    std::vector<float> texels = multiples_of(1, 8 * 4 * 3);
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMemcpy3DParms upload = {};
    upload.extent = make_cudaExtent(8, 4, 3);
    cudaMalloc3DArray(&upload.dstArray, &format, upload.extent, cudaArrayLayered);
    upload.srcPtr = make_cudaPitchedPtr(texels.data(), 8 * sizeof(float), 8, 4);
    upload.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&upload);
    cudaResourceDesc resource = {cudaResourceTypeArray, {{upload.dstArray}}};
    cudaTextureDesc description = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    Buffer out(texels.size());
    fetch<<<1, dim3(8, 4, 3)>>>(texture, out.data);
    bool right = out.download() == texels;
    cudaDestroyTextureObject(texture);
    cudaFreeArray(upload.dstArray);
    return verdict(right);
}
