// Grids and downloads that cover only part of an array, and rightly so.
#include "buffer.h"

const int N = 1000, BLOCK = 256, WHOLE_BLOCKS = N / BLOCK;

__global__ void number(float *values, int first, int n) {
    int i = first + blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] = i;
}

__global__ void differences(const float *values, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n - 1) out[i] = values[i + 1] - values[i];
}

__global__ void everyFourth(const float *values, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 4) out[i] = values[4 * i];
}

int main() {
    std::vector<float> host(N);
    const size_t bytes = N * sizeof(float);
    float *values, *steps, *shrunk;
    cudaMalloc(&values, bytes);
    cudaMalloc(&steps, (BLOCK + 1) * sizeof(float));
    cudaMalloc(&shrunk, bytes);

    // A second launch does the tail, after the first or before it.
    for (int tailFirst = 0; tailFirst < 2; tailFirst++) {
        if (tailFirst) number<<<1, BLOCK>>>(values, WHOLE_BLOCKS * BLOCK, N);
        number<<<WHOLE_BLOCKS, BLOCK>>>(values, 0, N);
        if (!tailFirst) number<<<1, BLOCK>>>(values, WHOLE_BLOCKS * BLOCK, N);
        cudaMemcpy(host.data(), values, bytes, cudaMemcpyDeviceToHost);
    }

    // There is one difference fewer than there are values.
    differences<<<1, BLOCK>>>(values, steps, BLOCK + 1);
    cudaMemcpy(host.data(), steps, (BLOCK + 1) * sizeof(float), cudaMemcpyDeviceToHost);

    // The result fills a quarter of its buffer.
    everyFourth<<<1, BLOCK>>>(values, shrunk, N);
    cudaMemcpy(host.data(), shrunk, bytes / 4, cudaMemcpyDeviceToHost);

    // The result comes back in quarters.
    cudaFree(values);
    cudaMalloc(&values, bytes);
    number<<<WHOLE_BLOCKS + 1, BLOCK>>>(values, 0, N);
    for (int first = 0; first < N; first += N / 4) cudaMemcpy(&host[first], values + first, bytes / 4, cudaMemcpyDeviceToHost);
    cudaFree(shrunk);
    cudaFree(steps);
    cudaFree(values);
    return verdict(host.back() == N - 1);
}
