// A 3D array is read with tex2D, which sees one slice.
// expect: texture-mismatch
// says: as a single image
#include "buffer.h"

const int W = 16, H = 8, D = 4;

#ifdef FIXED
__global__ void sample(cudaTextureObject_t texture, float *out) {
    out[threadIdx.x] = tex3D<float>(texture, 1, 0, threadIdx.x);
}
#else
__global__ void sample(cudaTextureObject_t texture, float *out) {
    out[threadIdx.x] = tex2D<float>(texture, 1, threadIdx.x * H); // HERE
}
#endif

int main() {
    std::vector<float> voxels(W * H * D);
    for (int i = 0; i < W * H * D; i++) voxels[i] = i / (W * H);
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(W, H, D);
    cudaMalloc3DArray(&copy.dstArray, &format, copy.extent);
    copy.srcPtr = make_cudaPitchedPtr(voxels.data(), W * sizeof(float), W, H);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = copy.dstArray;
    cudaTextureDesc description = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    float *d_out, out[D];
    cudaMalloc(&d_out, sizeof out);
    sample<<<1, D>>>(texture, d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    cudaDestroyTextureObject(texture);
    cudaFreeArray(copy.dstArray);
    cudaFree(d_out);
    return verdict(out[D - 1] == D - 1);
}
