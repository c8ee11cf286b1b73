// An array is freed while a texture object over it is still in use.
// expect: use-after-free
#include "buffer.h"

const int N = 16;

__global__ void fetch(cudaTextureObject_t tex, float *out) {
    out[threadIdx.x] = tex2D<float>(tex, threadIdx.x, 0); // HERE
}

int main() {
    std::vector<float> host(N, 5);
    float *d_out;
    cudaMalloc(&d_out, N * sizeof(float));
    cudaResourceDesc res = {};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMallocArray(&res.res.array.array, &format, N, 1);
    size_t bytes = N * sizeof(float);
    cudaMemcpy2DToArray(res.res.array.array, 0, 0, host.data(), bytes, bytes, 1, cudaMemcpyHostToDevice);
    cudaTextureDesc desc = {};
    cudaTextureObject_t tex = 0;
    cudaCreateTextureObject(&tex, &res, &desc, nullptr);
#ifndef FIXED
    cudaFreeArray(res.res.array.array);
#endif
    fetch<<<1, N>>>(tex, d_out);
    bool ok = !cudaMemcpy(host.data(), d_out, bytes, cudaMemcpyDeviceToHost) && host[3] == 5;
    cudaDestroyTextureObject(tex);
#ifdef FIXED
    cudaFreeArray(res.res.array.array);
#endif
    cudaFree(d_out);
    return verdict(ok);
}
