// The width of a copy into a CUDA array counts floats, so most of each row that the texture reads is unwritten.
// expect: uninitialized
#include "buffer.h"

const int W = 37, H = 4;

__global__ void halve(cudaTextureObject_t tex, float *out) {
    out[blockIdx.x * W + threadIdx.x] = 0.5f * tex2D<float>(tex, threadIdx.x + 0.5f, blockIdx.x + 0.5f); // HERE
}

int main() {
    std::vector<float> host(W * H, 6);
    float *d_out;
    size_t rowBytes = W * sizeof(float);
    cudaMalloc(&d_out, rowBytes * H);
    cudaResourceDesc res = {};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMallocArray(&res.res.array.array, &format, W, H);
#ifdef FIXED
    cudaMemcpy2DToArray(res.res.array.array, 0, 0, host.data(), rowBytes, rowBytes, H, cudaMemcpyHostToDevice);
#else
    cudaMemcpy2DToArray(res.res.array.array, 0, 0, host.data(), rowBytes, W, H, cudaMemcpyHostToDevice);
#endif
    cudaTextureDesc desc = {};
    cudaTextureObject_t tex = 0;
    cudaCreateTextureObject(&tex, &res, &desc, nullptr);
    halve<<<H, W>>>(tex, d_out);
    cudaMemcpy(host.data(), d_out, rowBytes * H, cudaMemcpyDeviceToHost);
    cudaDestroyTextureObject(tex);
    cudaFreeArray(res.res.array.array);
    cudaFree(d_out);
    return verdict(host == std::vector<float>(W * H, 3));
}
