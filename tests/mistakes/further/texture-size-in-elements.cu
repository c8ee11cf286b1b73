// A linear texture's `sizeInBytes` is given the number of elements.
// expect: texture-mismatch
// says: multiply `sizeInBytes`
#include "buffer.h"

const int N = 1000;

__global__ void copy(cudaTextureObject_t texture, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) out[i] = tex1Dfetch<float>(texture, i); // HERE
}

int main() {
    std::vector<float> values(N, 5);
    float *d_values;
    cudaMalloc(&d_values, N * sizeof(float));
    cudaMemcpy(d_values, values.data(), N * sizeof(float), cudaMemcpyHostToDevice);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear.devPtr = d_values;
    resource.res.linear.desc = cudaCreateChannelDesc<float>();
#ifdef FIXED
    resource.res.linear.sizeInBytes = N * sizeof(float);
#else
    resource.res.linear.sizeInBytes = N;
#endif
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    float *out;
    cudaMallocManaged(&out, N * sizeof *out);
    copy<<<4, 256>>>(texture, out);
    cudaDeviceSynchronize();
    float last = out[N - 1];
    cudaDestroyTextureObject(texture);
    cudaFree(out);
    cudaFree(d_values);
    return verdict(last == 5);
}
