// A single 16 x 16 block is launched for a product of larger matrices.
// expect: partial-result
// says: 16 x 16 threads for 64 x 64 elements
#include "buffer.h"

const int N = 64;

__global__ void square(const float *a, float *product, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n) return;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[y * n + k] * a[k * n + x];
    product[y * n + x] = sum;
}

int main() {
    std::vector<float> a(N * N, 1), product(N * N);
    float *d_a, *d_product;
    size_t size = N * N * sizeof(float);
    cudaMalloc(&d_a, size);
    cudaMalloc(&d_product, size);
    cudaMemcpy(d_a, a.data(), size, cudaMemcpyHostToDevice);
#ifdef FIXED
    dim3 grid(N / 16, N / 16);
#else
    dim3 grid(1, 1);
#endif
    square<<<grid, dim3(16, 16)>>>(d_a, d_product, N); // HERE
    cudaMemcpy(product.data(), d_product, size, cudaMemcpyDeviceToHost);
    cudaFree(d_a);
    cudaFree(d_product);
    return verdict(product.back() == N);
}
